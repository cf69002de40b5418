// RUN: %lockstep run %s --test 'in place' --device all | FileCheck %s --check-prefix=SAME
// SAME: summary: 2 passed
// RUN: %exits 1 %lockstep run %s --test shift | FileCheck %s --check-prefix=SHIFT
// SHIFT: shifted apart: passed
// SHIFT: shifted within: defect
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
// CHECK: [test in place]: verified
// CHECK: assumes: out is the same buffer as in
// CHECK: [test shifted apart]: verified
// CHECK: [test shifted within]: defect
/*!
[config]
kernel_name: twice
global_size: 4
arg_in: in buffer int[5] range

[test]
name: in place
arg_in: out same_as in
arg_in: shift int 0
arg_out: in buffer int[5] 0 2 4 6 4

[test]
name: shifted apart
arg_in: shift int 1
arg_out: out buffer int[4] 2 4 6 8

[test]
name: shifted within
arg_in: out same_as in
arg_in: shift int 1
!*/

kernel void twice(global int *out, global const int *in, int shift) {
  out[get_global_id(0)] = 2 * in[get_global_id(0) + shift];
}

// A launch that takes the driver down, or never ends, costs only its own test.
// RUN: %exits 1 %lockstep run %s --device pocl --test crash --test after | FileCheck %s
// CHECK: crash: broken on pocl: the driver crashed with
// CHECK: after: passed on pocl
// RUN: %exits 3 %lockstep run %s --test endless --test after --timeout 3 | FileCheck %s --check-prefix=SIM
// SIM: endless: unknown on sim
// SIM: after: passed on sim

/*!
[config]
kernel_name: k
arg_out: out buffer int[1] 1

[test]
name: crash
arg_in: in buffer int[1] NULL

[test]
name: endless
arg_in: in buffer int[1] 0

[test]
name: after
arg_in: in buffer int[1] 1
!*/

kernel void k(global volatile int *in, global int *out) {
  for (ulong n = 0; *in == 0; ++n)
    *out = n;
  *out = *in;
}

// Each test gives `verify` a launch, but not the contents of its buffers.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
// RUN: %exits 0 %lockstep run %s --test "lucky data"

// The user's options win.
// RUN: %exits 0 %lockstep verify %s --kernel copy --arg n=60
// RUN: %exits 0 %lockstep verify %s --kernel copy --size out=n --size in=n
// RUN: %exits 0 %lockstep verify %s --kernel copy --grid 1
// RUN: %exits 0 %lockstep verify %s --kernel copy --ignore-launches
// RUN: %exits 1 %lockstep verify %s --kernel copy --arg n=60 -DSHIFT=1

/*!
[config]
global_size: 64
local_size: 32
build_options: -D SHIFT=0

[test]
name: fits
kernel_name: copy
arg_in:  n int 60
arg_in:  in buffer int[60] range
arg_out: out buffer int[60] range
# CHECK: copy [test fits]: verified

[test]
name: too short
kernel_name: copy
arg_in:  0 int 61
arg_in:  1 buffer int[61] range
arg_out: 2 buffer int[60] range
# CHECK: copy [test too short]: defect
# CHECK: out-of-bounds write of out[60]

[test]
name: lucky data
kernel_name: scatter
arg_in:  places buffer uchar[64] range
arg_in:  log buffer int[1] NULL
arg_out: out buffer int[64] range
# CHECK: scatter [test lucky data]: defect
# CHECK: race on out

[test]
name: null
kernel_name: optional
arg_in: log buffer int[1] NULL
# CHECK: optional [test null]: verified

[test]
name: not null
kernel_name: optional
arg_out: log buffer int[1]
# CHECK: optional [test not null]: defect
!*/

// CHECK: untested: verified
// CHECK: help: --save-witness DIR
// CHECK: summary: 3 verified, 3 with a defect

kernel void copy(int n, global const int *in, global int *out) {
  int i = get_global_id(0);
  if (i < n)
    out[i + SHIFT] = in[i];
}

kernel void scatter(global const uchar *places, global int *log, global int *out) {
  out[places[get_global_id(0)] % 64] = get_global_id(0);
}

kernel void optional(global int *log) {
  if (log)
    *log = get_global_id(0);
}

kernel void untested(global int *out) { out[get_global_id(0)] = SHIFT; }

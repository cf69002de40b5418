// RUN: %exits 1 %lockstep run %s | FileCheck %s --check-prefix=ALL
// ALL: summary: 4 with a defect
// RUN: %exits 3 %lockstep run %s --checks race | FileCheck %s
// CHECK: unused: passed
// CHECK: stored: unknown
// CHECK: branched on: unknown
// CHECK: written: unknown
/*!
[config]
kernel_name: k
global_size: 4
local_size: 4
arg_in:  in buffer int[3] repeat 0
arg_out: out buffer int[4] repeat 0

[test]
name: unused
arg_in: use int 0

[test]
name: stored
arg_in: use int 1

[test]
name: branched on
arg_in: use int 2

[test]
name: written
arg_in: use int 3
!*/

kernel void k(global int *in, global int *out, int use) {
  local int tile[4];
  const int t = get_local_id(0);
  tile[t] = in[t];
  out[t] = t < 3 || use == 1 ? tile[t] : 0;
  if (use == 2 && tile[t] == 5)
    out[t] = 1;
  if (use == 3)
    in[t] = 0;
}

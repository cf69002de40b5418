// A float that an integer cannot hold gives a value that the device chooses.
// RUN: %exits 3 %lockstep verify %s --block 2 --grid 1 --arg x=-0.5 --arg y=-1 | FileCheck %s

// CHECK: in_range: verified
kernel void in_range(global int *out, float x) {
  out[((uint)x + 1) * get_local_id(0)] = get_local_id(0);
}
// CHECK: out_of_range: unknown
kernel void out_of_range(global int *out, float y) {
  out[((uint)y + 1) * get_local_id(0)] = get_local_id(0);
}

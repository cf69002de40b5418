// From OpenCL 2.0 on, the last group may have another get_local_size, so a proof says that it has not.
// RUN: %lockstep verify %s --block 64 --grid 4 -cl-std=CL2.0 | FileCheck %s

// CHECK: by_size: verified
// CHECK: assumes: groups are whole{{$}}
kernel void by_size(global int *out) {
  out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = get_local_id(0);
}
// CHECK: by_constant: verified
// CHECK-NOT: groups are whole
kernel void by_constant(global int *out) {
  out[get_group_id(0) * 64 + get_local_id(0)] = get_local_id(0);
}

// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 -cl-std=CL2.0 | FileCheck %s

// CHECK-LABEL: takes_32_for_granted: defect
// CHECK: input: block 64; grid 1; sub-group size = {{[0-9]+}}
kernel void takes_32_for_granted(global int *out) {
  local int tile[64];
  tile[get_local_id(0)] = 7;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = tile[get_local_id(0) ^ 31];
}

// CHECK-LABEL: part_of_a_sub_group: defect
// CHECK: divergence at a sub-group collective
// CHECK: sub-group size = 16
// CHECK: help: move the call to where every thread of the sub-group reaches it
__attribute__((intel_reqd_sub_group_size(16))) kernel void part_of_a_sub_group(global int *out) {
  if (get_sub_group_local_id() < 8)
    out[get_local_id(0)] = sub_group_reduce_add(1);
}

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

// No precondition may hide a missing barrier by leaving room for only one sub-group.
// RUN: %exits 1 %lockstep verify %s --kernel lacks_a_barrier -cl-std=CL2.0 | FileCheck %s --check-prefix=OPEN
// OPEN: lacks_a_barrier: defect
kernel void lacks_a_barrier(global int *out) {
  __requires(get_local_size(0) <= 64);
  local int partial[64];
  if (get_sub_group_local_id() == 0)
    partial[get_sub_group_id()] = 7;
  if (get_local_id(0) == 0)
    out[get_group_id(0)] = partial[0] + partial[get_num_sub_groups() - 1];
}

// Nor by leaving out the threads that write what the first step reads.
// RUN: %exits 1 %lockstep verify %s --kernel first_step_unordered -cl-std=CL2.0
kernel void first_step_unordered(global const int *in, global int *out) {
  local int sums[64];
  const int own = get_local_id(0);
  sums[own] = in[own] + get_sub_group_id();
  if (own < 32)
    out[get_group_id(0) * 32 + own] = sums[own] + sums[own + 32];
}

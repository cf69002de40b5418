// Conditions on a block must not be narrower than the kernel needs, nor hide a missing barrier.
// RUN: %exits 1 %lockstep verify %s -cl-std=CL3.0 | FileCheck %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define SUB_GROUPS_OF(n) __attribute__((intel_reqd_sub_group_size(n)))

// CHECK: any_shape: unknown (needs-precondition)
// CHECK-NEXT: proved if: get_local_size(0) * get_local_size(1) * get_local_size(2) <= 32
SUB_GROUPS_OF(16) kernel void any_shape(global float *out) {
  if (get_sub_group_local_id() == 0) out[get_group_id(0) * 2 + get_sub_group_id()] += 1;
}
// CHECK: whole_groups_leave: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}(n % get_local_size(0)) == 0
kernel void whole_groups_leave(global float *out, uint n) {
  if (get_global_id(0) >= n) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] += 1;
}
// CHECK: one_stays: defect
kernel void one_stays(global float *out, uint n) {
  if (get_global_id(0) >= n && get_local_id(0) != 0) return;
  if (get_local_id(0) != 1) barrier(CLK_LOCAL_MEM_FENCE);
}
// Two sub-groups would make one step, which needs no barrier.
// CHECK: steps_with_no_barrier: defect
SUB_GROUPS_OF(32) kernel void steps_with_no_barrier(local int *sums) {
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = get_sub_group_id() + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_size(0) / 64; i > 0; i /= 2)
    if (get_local_id(0) < i) sums[get_local_id(0)] += sums[get_local_id(0) + i];
}

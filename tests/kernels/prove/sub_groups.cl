// A proof covers sub-groups of every size that the kernel's attributes allow.
// RUN: %exits 1 %lockstep verify %s -cl-std=CL3.0 --block 64 --grid 2 | FileCheck %s

// CHECK: one_cell_each: verified
kernel void one_cell_each(global const int *in, global int *out) {
  local int sums[64];
  const int sum = sub_group_reduce_add(in[get_global_id(0)]);
  if (get_sub_group_local_id() == 0) sums[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = sums[0];
}
// CHECK: takes_32_for_granted: defect
kernel void takes_32_for_granted(global int *out) {
  if (get_sub_group_local_id() == 0) out[get_global_id(0) / 32] = get_sub_group_id();
}
// CHECK: requires_32: verified
__attribute__((intel_reqd_sub_group_size(32)))
kernel void requires_32(global int *out) {
  if (get_sub_group_local_id() == 0) out[get_global_id(0) / 32] = get_sub_group_id();
}

// CHECK: barrier_within: verified
kernel void barrier_within(global int *out) {
  local int first[64];
  if (get_sub_group_local_id() == 0) first[get_sub_group_id()] = get_local_id(0) + 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = first[get_sub_group_id()];
}
// CHECK: barrier_across: defect
kernel void barrier_across(global int *out) {
  local int first[64];
  if (get_sub_group_local_id() == 0) first[get_sub_group_id()] = get_local_id(0) + 1;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = first[0];
}
// CHECK: barrier_for_other_memory: defect
kernel void barrier_for_other_memory(global int *out) {
  local int first[64];
  if (get_sub_group_local_id() == 0) first[get_sub_group_id()] = get_local_id(0) + 1;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = first[get_sub_group_id()];
}

// CHECK: some_sub_groups: verified
kernel void some_sub_groups(global int *out) {
  if (get_sub_group_id() == 1) out[get_global_id(0)] = sub_group_reduce_max(out[get_global_id(0)]);
}
// CHECK: some_lanes: defect
kernel void some_lanes(global int *out) {
  if (get_sub_group_local_id() == 1) out[get_global_id(0)] = sub_group_reduce_max(out[get_global_id(0)]);
}

// CHECK: barrier_under_group_sum: verified
kernel void barrier_under_group_sum(global const int *in) {
  if (work_group_reduce_add(in[get_global_id(0)]) > 100) barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: barrier_under_scan: defect
kernel void barrier_under_scan(global const int *in) {
  if (work_group_scan_inclusive_add(in[get_global_id(0)]) > 100) barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: barrier_under_broadcast: verified
kernel void barrier_under_broadcast(global const int *in) {
  if (work_group_broadcast(in[get_global_id(0)], 3) > 1) barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: barrier_under_sub_group_broadcast: defect
kernel void barrier_under_sub_group_broadcast(global const int *in) {
  if (sub_group_broadcast(in[get_global_id(0)], 0) > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

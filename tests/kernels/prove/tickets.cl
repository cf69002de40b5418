// A counter hands out distinct values while it moves one way.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 | FileCheck %s

// CHECK: append: verified
kernel void append(global uint *count, global int *out) { out[atomic_inc(count)] = get_global_id(0); }
// CHECK: reserve_pairs: verified
kernel void reserve_pairs(global uint *count, global int *out) {
  uint at = atomic_add(count, 2);
  out[at] = out[at + 1] = get_global_id(0);
}
// CHECK: reserve_too_few: defect
kernel void reserve_too_few(global uint *count, global int *out) {
  uint at = atomic_add(count, 1);
  out[at] = out[at + 1] = get_global_id(0);
}
// CHECK: local_counter: defect
kernel void local_counter(global int *out) {
  local uint count;
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[atomic_inc(&count)] = get_global_id(0);
}
// CHECK: given_back: defect
kernel void given_back(global uint *count, global int *out) {
  out[atomic_inc(count)] = get_global_id(0);
  atomic_dec(count);
}
// CHECK: comes_round: defect
kernel void comes_round(global uint *count, global int *out) {
  out[atomic_add(count, 1u << 28) >> 28] = get_global_id(0);
}
// CHECK: reset_between: defect
kernel void reset_between(global int *out, int n) {
  local uint count;
  for (int i = 0; i < n; ++i) {
    if (get_local_id(0) == 0) count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_group_id(0) * 64 + atomic_add(&count, 1 + i) % 64] = get_global_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
// CHECK: from_both_ends: verified
kernel void from_both_ends(global uint *ends, global int *low, global int *high) {
  low[atomic_inc(&ends[0])] = get_global_id(0);
  high[atomic_dec(&ends[1])] = get_global_id(0);
}
// CHECK: a_record_each: verified
kernel void a_record_each(global uint *ends, global int *out) {
  global uint *own = ends + 2 * get_group_id(0);
  out[(get_group_id(0) << 32) + atomic_inc(&own[0])] = get_global_id(0);
  atomic_dec(&own[1]);
}
// The next group's counter is this one's second.
// CHECK: records_overlap: {{defect|unknown}}
kernel void records_overlap(global uint *ends, global int *out) {
  global uint *own = ends + get_group_id(0);
  out[(get_group_id(0) << 32) + atomic_inc(&own[0])] = get_global_id(0);
  atomic_dec(&own[1]);
}

// Assumptions are trusted; assertions and invariants are checked.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 | FileCheck %s

// CHECK: required: verified
kernel void required(global int *out, int pitch) {
  __requires(pitch >= 16);
  out[get_group_id(0) * pitch + get_local_id(0)]++;
}
// CHECK: requires_too_little: defect
kernel void requires_too_little(global int *out, int pitch) {
  __requires(pitch >= 15);
  out[get_group_id(0) * pitch + get_local_id(0)]++;
}
// CHECK: contradictory: error
// CHECK: the preconditions cannot all hold
kernel void contradictory(global int *out, int n) { __requires(n > 3 && n < 2); out[0]++; }
// CHECK: assumed_on_one_path: defect
kernel void assumed_on_one_path(global int *out, int n, int m) {
  if (m > 0) __assume(n == 1);
  out[get_global_id(0) * n]++;
}
// Group 1 alone would show a failure, on an input that group 0 rules out.
// CHECK: assumed_by_another_group: unknown
kernel void assumed_by_another_group(int n) {
  if (get_group_id(0) == 0) __assume(n > 0);
  __assert(n > 0);
}
// CHECK: distinct_indices: verified
kernel void distinct_indices(global int *out, global const uint *to) {
  __requires(to[get_global_id(0)] != to[__other_int(get_global_id(0))]);
  out[to[get_global_id(0)]]++;
}
// CHECK: distinct_in_group_only: {{unknown|defect}}
kernel void distinct_in_group_only(global int *out, global const uint *to) {
  __requires(__implies(__same_group, to[get_global_id(0)] != to[__other_int(get_global_id(0))]));
  out[to[get_global_id(0)]]++;
}
// CHECK: helpful_invariant: verified
kernel void helpful_invariant(global int *out, global const uint *skip, int n) {
  uint at = get_global_id(0);
  for (int i = 0; __invariant(at % 32 == get_global_id(0)), i < n; ++i) {
    out[at]++;
    at = (at ^ (skip[i] & 0xe0)) & 0xff;
  }
}
// CHECK: false_invariant: defect
// CHECK-NEXT: invariant is false
kernel void false_invariant(global int *out, int n) {
  for (int i = 0; __invariant(i < 5), i < n; ++i) out[get_global_id(0)]++;
}
// CHECK: own_writes: verified
// CHECK-NOT: was not proved
kernel void own_writes(global int *out, int n) {
  for (int i = 0; __invariant(__write_implies(out, __write_offset_bytes(out) / 4 % 32 == get_global_id(0))), i < n; ++i)
    out[i * 32 + get_global_id(0)] = i;
}
// CHECK: has_written: defect
kernel void has_written(global int *out) { out[get_global_id(0)] = 1; __assert(__no_write(out)); }
// CHECK: uniform_value: verified
kernel void uniform_value(int n) { __assert(__uniform_int(n) && __distinct_int(get_global_id(0))); }
// CHECK: not_everyone_here: {{unknown|defect}}
kernel void not_everyone_here(void) { if (get_local_id(0) < 3) __assert(__uniform_bool(__enabled())); }
// CHECK: asserts_own_cell: verified
kernel void asserts_own_cell(local int *a) {
  a[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 7) a[16] = 7;
  __assert(a[get_local_id(0)] == 1);
}
// CHECK: asserts_raced_cell: defect
kernel void asserts_raced_cell(local int *a) {
  a[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 7) a[0] = 7;
  __assert(a[get_local_id(0)] == 1);
}
// The other thread need not take the arm in which its value is asked for.
// CHECK: other_in_one_arm: {{unknown|defect}}
kernel void other_in_one_arm(int n) {
  __requires(n == 8);
  int t = get_local_id(0);
  __assert(t < 8 || __other_int((t - 8) % n) >= 0);
}
// A barrier invariant tells a thread what another stored, and only once it is proved.
// CHECK: neighbours_cell: verified
kernel void neighbours_cell(global int *out, local uint *to) {
  const uint t = get_local_id(0);
  to[t] = t;
  __barrier_invariant_1(to[t] == t, (t + 1) % 16);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_group_id(0) * 16 + to[(t + 1) % 16]]++;
}
// CHECK: neighbours_cell_falsely: defect
kernel void neighbours_cell_falsely(global int *out, local uint *to) {
  const uint t = get_local_id(0);
  to[t] = t / 2;
  __barrier_invariant_1(to[t] == t, (t + 1) % 16);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_group_id(0) * 16 + to[(t + 1) % 16]]++;
}

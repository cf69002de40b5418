// Preconditions must be able to hold for every thread at once, or anything could be proved.
// RUN: not %lockstep verify %s --block 64 --grid 2 | FileCheck %s

// CHECK: one_thread_left_out: error: the preconditions cannot all hold
kernel void one_thread_left_out(global int *out) { __requires(get_local_id(0) != 41); out[0]++; }
// CHECK: same_in_two_groups: error: the preconditions cannot all hold
kernel void same_in_two_groups(global int *out) {
  __requires(__distinct_int(get_local_id(0)));
  out[get_local_id(0)]++;
}
// CHECK: table: error: the preconditions cannot all hold
kernel void table(global const int *p) { __requires(p[get_global_id(0)] == get_global_id(0)); __requires(p[3] == 4); }
// CHECK: floats: error: the preconditions cannot all hold
kernel void floats(global int *out, float x) { __requires(x > 1 && x < 0); out[0]++; }
// CHECK: late: error: the preconditions cannot all hold
kernel void late(global int *out, int n) {
  if ((int)get_global_id(0) >= n) return;
  __requires(n < 0);
  out[0]++;
}
// CHECK: possible: verified
kernel void possible(int n, float x) { __requires(get_global_id(0) < n && x > -1 && x < 0); __assert(x != 0 && x <= 1); }
// CHECK: may_be_nan: {{unknown|defect}}
kernel void may_be_nan(float x) { __requires(!(x < 0)); __assert(x >= 0); }
// CHECK: same_buffer: error: the preconditions cannot all hold
kernel void same_buffer(global int *a, global int *b) { __requires(a == b); a[get_global_id(0)] = b[0]; }

// Closed forms of variables that move by a fixed step.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 1 | FileCheck %s

// CHECK: downward: verified
kernel void downward(global int *a, int n) {
  for (int i = n - 1 - (int)get_local_id(0); i >= 0; i -= 16) a[i]++;
}
// CHECK: downward_short_step: defect
kernel void downward_short_step(global int *a, int n) {
  for (int i = n - 1 - (int)get_local_id(0); i >= 0; i -= 15) a[i]++;
}
// CHECK: until_equal: verified
kernel void until_equal(global int *a) {
  for (int i = get_local_id(0) * 4; i != get_local_id(0) * 4 + 4; i += 2) a[i]++;
}
// CHECK: until_equal_overshoots: defect
kernel void until_equal_overshoots(global int *a) {
  for (int i = get_local_id(0) * 4; i != get_local_id(0) * 4 + 6; i += 2) a[i]++;
}
// CHECK: moving_pointer: verified
kernel void moving_pointer(global int *a, int rows, int cols) {
  a += get_local_id(0);
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < cols; ++c, a += 16) ++*a;
}
// CHECK: moving_pointer_drifts: defect
kernel void moving_pointer_drifts(global int *a, int rows, int cols) {
  a += get_local_id(0);
  for (int r = 0; r < rows; ++r, --a)
    for (int c = 0; c < cols; ++c, a += 16) ++*a;
}
// CHECK: after_loop: verified
kernel void after_loop(global int *a, int n) {
  int i = get_local_id(0);
  while (i < n) i += 16;
  a[i]++;
}
// CHECK: after_loop_meets: defect
kernel void after_loop_meets(global int *a, int n) {
  int i = get_local_id(0);
  while (i < n) i += 1;
  a[i]++;
}
// Bounded unrolling would miss this one.
// CHECK: late_iteration: defect
kernel void late_iteration(global int *a, int n) {
  for (int i = 0; i < n; ++i) a[i == 1500 ? 0 : get_local_id(0)]++;
}
// CHECK: narrow_counter: verified
kernel void narrow_counter(global int *a, int n) {
  uchar at = get_local_id(0);
  for (int i = 0; i < n; ++i, at += 16) a[at]++;
}
// CHECK: narrow_counter_wraps_onto_others: defect
kernel void narrow_counter_wraps_onto_others(global int *a, int n) {
  uchar at = get_local_id(0);
  for (int i = 0; i < n; ++i, at += 20) a[at]++;
}
// CHECK: ring: verified
kernel void ring(global int *a, int n) {
  for (uint i = 0, at = get_local_id(0); i < n; ++i, at = (at + 16) % 48) a[at]++;
}
// CHECK: ring_of_wrong_size: defect
kernel void ring_of_wrong_size(global int *a, int n) {
  for (uint i = 0, at = get_local_id(0); i < n; ++i, at = (at + 16) % 47) a[at]++;
}
// CHECK: one_behind: verified
kernel void one_behind(global int *a, int n) {
  for (int i = get_local_id(0), previous = i; i < n; previous = i, i += 16) a[previous]++;
}
// CHECK: one_behind_from_zero: defect
kernel void one_behind_from_zero(global int *a, int n) {
  for (int i = get_local_id(0), previous = 0; i < n; previous = i, i += 16) a[previous]++;
}

// Bounds are checked wherever a length is known.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 4 --size sized=n | FileCheck %s

// CHECK: guarded: verified
// CHECK: bounds of out were not checked: the kernel needs up to n elements
kernel void guarded(global int *sized, global int *out, int n) {
  if ((int)get_global_id(0) < n) out[get_global_id(0)] = sized[get_global_id(0)];
}
// CHECK: unguarded: defect
// CHECK-NEXT: out-of-bounds write of sized[
kernel void unguarded(global int *sized, int n) { sized[get_global_id(0)] = 1; }
// CHECK: unguarded_unknown_length: verified
// CHECK: the kernel needs up to 64 elements
kernel void unguarded_unknown_length(global int *out) { out[get_global_id(0)] = 1; }
// CHECK: left_neighbour: defect
// CHECK-NEXT: in[-1], before the start of in
kernel void left_neighbour(global int *out, global const int *in) {
  out[get_global_id(0)] = in[get_global_id(0) - 1];
}
// CHECK: row_above: defect
kernel void row_above(global int *out, global const int *in, int w) {
  int x = get_local_id(0), y = get_group_id(0);
  if (x < w) out[y * w + x] = in[(y - 1) * w + x];
}
// CHECK: open_offset: verified
kernel void open_offset(global int *out, global const int *in, int by) {
  out[get_global_id(0)] = in[(int)get_global_id(0) + by];
}
// CHECK: inner_dimension: defect
// CHECK-NEXT: index 4 is out of bounds for tile: the length is 4
kernel void inner_dimension(void) {
  local int tile[16][4];
  if (get_local_id(0) == 0) for (int i = 0; i <= 4; ++i) tile[0][i] = i;
}
// CHECK: null_pointer: defect
kernel void null_pointer(global int *out, int n) { (n > 2 ? out : 0)[get_global_id(0)] = 1; }
// CHECK: filter_taps: defect
kernel void filter_taps(global int *out, global const int *in, int w) {
  int x = get_local_id(0), y = get_group_id(0), sum = 0;
  for (int d = 1; d >= -1 && x < w; --d) sum += in[y * w + x + d];
  out[get_global_id(0)] = sum;
}
// CHECK: negative_for_any_data: defect
kernel void negative_for_any_data(global int *out, global const int *in) {
  out[get_global_id(0)] = in[(in[get_global_id(0)] & 3) - 4];
}
// CHECK: negative_for_some_data: verified
kernel void negative_for_some_data(global int *out, global const int *in) {
  out[get_global_id(0)] = in[(in[get_global_id(0)] & 7) - 4];
}

// Mixed radix: x + w * y is injective for any w, if 0 <= x < w.
// RUN: %exits 1 %lockstep verify %s --block 8,4 --grid 5,3 | FileCheck %s

// CHECK: open_width: verified for
kernel void open_width(global int *out, int w) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < w) out[y * w + x] = x;
}
// CHECK: digit_too_large: defect
kernel void digit_too_large(global int *out, int w) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x <= w) out[y * w + x] = x;
}
// CHECK: padded_rows: verified
kernel void padded_rows(global int *out, int w) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x <= w) out[y * (w + 1) + (w - x)] = x;
}
// CHECK: three_dimensions: verified
kernel void three_dimensions(global int *out, int nx, int ny, int nz) {
  int x = get_global_id(0), y = get_global_id(1);
  for (int z = 0; z < nz && x < nx && y < ny; ++z) out[x + nx * (y + ny * z)] = y;
}
// CHECK: planes_overlap: defect
kernel void planes_overlap(global int *out, int nx, int ny, int nz) {
  int x = get_global_id(0), y = get_global_id(1);
  for (int z = 0; z < nz && x < nx; ++z) out[x + nx * (y + ny * z)] = y;
}
// CHECK: transpose: verified
kernel void transpose(global int *out, int rows, int cols) {
  int i = get_global_id(1) * 40 + get_global_id(0);
  if (cols > 0 && i / cols < rows) out[(i % cols) * rows + i / cols] = i;
}
// CHECK: transpose_unguarded: defect
kernel void transpose_unguarded(global int *out, int rows, int cols) {
  int i = get_global_id(1) * 40 + get_global_id(0);
  if (cols > 0 && rows > 0) out[(i % cols) * rows + i / cols] = i;
}
// CHECK: permute: verified
kernel void permute(global int *out, int A, int B, int C) {
  int i = get_global_id(1) * 40 + get_global_id(0);
  if (A > 0 && B > 0 && C > 0 && i < A * B * C) out[(i / C % B * A + i / C / B) * C + i % C] = i;
}
// CHECK: permute_one_too_many: defect
kernel void permute_one_too_many(global int *out, int A, int B, int C) {
  int i = get_global_id(1) * 40 + get_global_id(0);
  if (A > 0 && B > 0 && C > 0 && i <= A * B * C) out[(i / C % B * A + i / C / B) * C + i % C] = i;
}
// CHECK: window_positions: verified
kernel void window_positions(global int *out, int W, int K) {
  int i = get_global_id(1) * 40 + get_global_id(0), across = W - K + 1;
  for (int j = 0; j < K && across > 0; ++j) out[(i / across * K + j) * across + i % across] = i;
}
// CHECK: window_too_wide: defect
kernel void window_too_wide(global int *out, int W, int K) {
  int i = get_global_id(1) * 40 + get_global_id(0), across = W - K + 1;
  for (int j = 0; j <= K && across > 0; ++j) out[(i / across * K + j) * across + i % across] = i;
}

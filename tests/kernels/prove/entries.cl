// Preconditions on the entries of an index array.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s

// CHECK: scatter: verified
kernel void scatter(global const int *to, global int *out) {
  __requires(__distinct(to));
  out[to[get_global_id(0)]] = get_global_id(0);
}
// CHECK: scatter_in_pairs: defect
kernel void scatter_in_pairs(global const int *to, global int *out) {
  __requires(__distinct(to));
  out[to[get_global_id(0)] / 2] = get_global_id(0);
}
// CHECK: scatter_by_another: defect
kernel void scatter_by_another(global const int *to, global const int *other, global int *out) {
  __requires(__distinct(other));
  out[to[get_global_id(0)]] = other[get_global_id(0)];
}
// CHECK: rows: verified
kernel void rows(global const int *start, global int *out) {
  __requires(__ascending(start));
  const int row = get_global_id(0);
  for (int i = start[row]; i < start[row + 1]; ++i) out[i] = row;
}
// CHECK: rows_inclusive: defect
kernel void rows_inclusive(global const int *start, global int *out) {
  __requires(__ascending(start));
  const int row = get_global_id(0);
  for (int i = start[row]; i <= start[row + 1]; ++i) out[i] = row;
}

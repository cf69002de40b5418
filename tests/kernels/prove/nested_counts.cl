// A variable that an inner loop steps, and whose stride in the outer loop is that loop's count.
// RUN: %exits 1 %lockstep verify %s --block 32 --self-check --assume 'rows >= 1 && columns >= 1' | FileCheck %s

// CHECK: patches: verified
// CHECK: needs up to {{[^?]*}} elements
kernel void patches(global int *out, int n, int rows, int columns) {
  const int id = get_global_id(0);
  global int *to = out + id;
  for (int y = 0; id < n && y < rows; ++y)
    for (int x = 0; x < columns; ++x, to += n)
      *to = id;
}
// CHECK: tiles: verified
kernel void tiles(global int *out, int rows, int columns) {
  long at = get_global_id(0) * rows * columns;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < columns; ++x)
      out[at++] = get_global_id(0);
}
// CHECK: from_below_zero: verified
kernel void from_below_zero(global int *out, int rows, int columns) {
  __requires(rows <= 4 && columns <= 4 && get_num_groups(0) <= 4);
  int at = (int)get_global_id(0) * rows * columns - 8;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x < columns; ++x, ++at)
      if (at >= 0) out[at] = get_global_id(0);
}
// CHECK: tiles_one_too_wide: {{defect|unknown \(unproved\)}}
kernel void tiles_one_too_wide(global int *out, int rows, int columns) {
  long at = get_global_id(0) * rows * columns;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x <= columns; ++x)
      out[at++] = get_global_id(0);
}

// CHECK: in_pairs: verified
kernel void in_pairs(global int *out, int rows, int columns) {
  int count = 0;
  for (int x = 0; x < columns; x += 2) ++count;
  __assert(count == (columns + 1) / 2);
}
// CHECK: in_pairs_rounded_down: defect
kernel void in_pairs_rounded_down(global int *out, int rows, int columns) {
  int count = 0;
  for (int x = 0; x < columns; x += 2) ++count;
  __assert(count == columns / 2);
}
// CHECK: never_entered: defect
kernel void never_entered(global int *out, int rows, int columns) {
  int count = 0;
  for (int x = rows; x < columns; ++x) ++count;
  __assert(count == columns - rows);
}
// CHECK: left_early: defect
kernel void left_early(global const int *in, int rows, int columns) {
  int count = 0;
  for (int x = 0; x < columns && in[x] != 0; ++x) ++count;
  __assert(count == columns);
}
// CHECK: from_below_zero_one_too_wide: {{defect|unknown \(unproved\)}}
kernel void from_below_zero_one_too_wide(global int *out, int rows, int columns) {
  __requires(rows <= 4 && columns <= 4 && get_num_groups(0) <= 4);
  int at = (int)get_global_id(0) * rows * columns - 8;
  for (int y = 0; y < rows; ++y)
    for (int x = 0; x <= columns; ++x, ++at)
      if (at >= 0) out[at] = get_global_id(0);
}
// The extent of a loop that may not run keeps both of its cases.
// CHECK: after_a_loop_that_may_not_run: verified
// CHECK: needs up to {{.*\?.*}} elements
kernel void after_a_loop_that_may_not_run(global int *out, int rows, int columns) {
  long at = get_global_id(0);
  for (int x = rows; x < columns; ++x) ++at;
  out[at] = get_global_id(0);
}

// Many similar accesses are checked together, and one odd member among them is still found.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 1 | FileCheck %s

#define ROW(k) a[(k) * w + get_local_id(0)] += 1;
#define ROWS(k) ROW(k) ROW(k + 1) ROW(k + 2) ROW(k + 3) ROW(k + 4) ROW(k + 5) ROW(k + 6) ROW(k + 7)

// CHECK: all_apart: verified
kernel void all_apart(global int *a, int w) { if ((int)get_local_id(0) < w) { ROWS(0) ROWS(8) ROWS(16) } }
// CHECK: one_shifted: defect
kernel void one_shifted(global int *a, int w) {
  if ((int)get_local_id(0) < w) { ROWS(0) a[20 * w + get_local_id(0) + 1] += 1; ROWS(16) }
}
// CHECK: one_unguarded: defect
kernel void one_unguarded(global int *a, int w) {
  if ((int)get_local_id(0) < w) { ROWS(0) ROWS(8) }
  if (w > 0) ROW(5)
}

// An unsigned index that wraps below zero is out of bounds, as a negative one is.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WORDING < %t
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
// WORDING: out-of-bounds read of in[4294967295]: an unsigned index wraps below zero

#define KERNEL(name) kernel void name(global const int *in, global int *out, uint n)
#define G ((uint)get_global_id(0))

// CHECK: unguarded: defect
KERNEL(unguarded) { out[G] = in[G - 1]; }
// CHECK: guarded: verified
KERNEL(guarded) { out[G] = G > 0 ? in[G - 1] : 0; }
// CHECK: guarded_above: defect
KERNEL(guarded_above) {
  if (G < n - 1)
    out[G] = in[G - 1] + in[G + 1];
}
// CHECK: test_that_is_always_true: defect
KERNEL(test_that_is_always_true) {
  if (G - 2 >= 0)
    out[G] = in[G - 2];
}
// CHECK: one_test_for_both_ends: verified
KERNEL(one_test_for_both_ends) {
  if (G - 2 < n)
    out[G] = in[G - 2];
}
// CHECK: length_from_memory: verified
KERNEL(length_from_memory) {
  if (G - 2 < in[0])
    out[G] = in[G - 2];
}
// CHECK: window: defect
KERNEL(window) {
  for (int d = -2; d <= 2; ++d)
    out[G] += in[G + d];
}
// CHECK: window_inside: verified
KERNEL(window_inside) {
  for (int d = -2; d <= 2; ++d)
    if (G + d < n)
      out[G] += in[G + d];
}
// CHECK: wraps_back: verified
KERNEL(wraps_back) { out[G] = in[G - 1 + 2]; }
// CHECK: open_offset: verified
KERNEL(open_offset) { out[G] = in[G + n - 1]; }
// CHECK: ring: verified
KERNEL(ring) { out[G] = in[(G - 1) % 64] + in[(G - 1) & 255]; }
// CHECK: far_but_not_wrapped: verified
KERNEL(far_but_not_wrapped) { out[G] = in[(1UL << 32) - 1 + G]; }
// CHECK: in_local_memory: defect
kernel void in_local_memory(local int *s) { s[(uint)get_local_id(0) - 1] = 0; }
// CHECK: first_thread: defect
KERNEL(first_thread) {
  if (G == 0)
    out[0] = in[G - 1];
}
// CHECK: in_one_mode: defect
KERNEL(in_one_mode) { out[G] = n == 1 ? in[G - 1] : 0; }
// CHECK: row_above: defect
KERNEL(row_above) { out[G + get_global_size(0) * get_group_id(1)] = in[((uint)get_group_id(1) - 1) * 640 + G % 640]; }
typedef struct {
  int cells[100];
} Large;
// CHECK: copied_whole: defect
kernel void copied_whole(global const Large *in, global Large *out) { out[G] = in[G - 1]; }
// CHECK: reversed: verified
KERNEL(reversed) { out[G] = in[255 - G]; }
// CHECK: reversed_in_loop: verified
KERNEL(reversed_in_loop) {
  for (uint k = 0; k < n; ++k)
    out[G] += in[15 - k];
}
// CHECK: filter: defect
KERNEL(filter) {
  for (uint k = 0; k < n; ++k)
    out[G] += in[G - k];
}
// CHECK: guarded_by_float: verified
KERNEL(guarded_by_float) { out[G] = (float)G > 0.5f ? in[G - 1] : 0; }
// CHECK: guarded_by_data: defect
KERNEL(guarded_by_data) { out[G] = in[G] == 0 ? in[G - 1] : 0; }
// CHECK: no_closed_form: verified
KERNEL(no_closed_form) {
  uint at = 1;
  for (int k = 0; k < 9; ++k) {
    out[G] += in[at - 1];
    at = at * at % 7 + 1;
  }
}

// A coordinate that no sampler clamps must not be negative.
// RUN: %exits 1 %lockstep verify %s --block 8,8 --grid 2,2 > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WORDING < %t
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
// WORDING: coordinate -1 is outside the image out

#define KERNEL(name) kernel void name(read_only image2d_t in, write_only image2d_t out, int n)
#define AT(dx, dy) (int2)((int)get_global_id(0) + (dx), (int)get_global_id(1) + (dy))
constant sampler_t none = CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// CHECK: writes_inside: verified
KERNEL(writes_inside) { write_imagef(out, AT(0, 0), read_imagef(in, AT(1, 1))); }
// CHECK: writes_left: defect
KERNEL(writes_left) { write_imagef(out, AT(-1, 1), 1); }
// CHECK: reads_above: defect
KERNEL(reads_above) { write_imagef(out, AT(0, 0), read_imagef(in, AT(0, -1))); }
// CHECK: unclamped: defect
KERNEL(unclamped) { write_imagef(out, AT(0, 0), read_imagef(in, none, AT(-1, 0))); }
// CHECK: clamped: verified
KERNEL(clamped) {
  write_imagef(out, AT(0, 0), read_imagef(in, edge, AT(-1, 0)) + read_imagef(in, border, AT(0, -1)));
}
// CHECK: guarded: verified
KERNEL(guarded) {
  if (get_global_id(0) > 0)
    write_imagef(out, AT(0, 0), read_imagef(in, AT(-1, 0)));
}
// CHECK: open_offset: verified
KERNEL(open_offset) { write_imagef(out, AT(0, 0), read_imagef(in, AT(n, 0))); }
// CHECK: layer_is_clamped: verified
kernel void layer_is_clamped(read_only image1d_array_t in, write_only image2d_t out) {
  write_imagef(out, AT(0, 0), read_imagef(in, AT(0, -1)));
}
// CHECK: shares_a_texel: defect
KERNEL(shares_a_texel) {
  const int x = get_global_id(0);
  write_imagef(out, (int2)(x / 2, (int)get_global_id(1)), read_imagef(in, edge, AT(0, 0)));
}
// CHECK: flipped: verified
KERNEL(flipped) {
  const int2 at = AT(0, 0);
  write_imagef(out, at, read_imagef(in, (int2)(at.x, 479 - at.y)));
}

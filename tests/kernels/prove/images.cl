// A texel need not read back as written, since its format may clamp it.
// RUN: %exits 3 %lockstep verify %s -cl-std=CL2.0 --block 64 --grid 8 | FileCheck %s

// CHECK: read_back: unknown
kernel void read_back(read_write image2d_t image, global int *out) {
  const int2 at = (int2)(get_global_id(0), 0);
  write_imageui(image, at, (uint4)(at.x));
  out[read_imageui(image, at).x] = at.x;
}
// CHECK: own_texel: verified
kernel void own_texel(read_write image2d_t image) {
  const int2 at = (int2)(get_global_id(0), 0);
  write_imageui(image, at, read_imageui(image, at) + 1);
}

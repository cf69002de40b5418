// RUN: %exits 1 %lockstep run %s --test race | FileCheck %s --check-prefix=RACE
// RUN: %exits 1 %lockstep run %s --test row | FileCheck %s --check-prefix=ROW
// RUN: %exits 1 %lockstep run %s --test unsampled | FileCheck %s --check-prefix=UNSAMPLED
// RUN: %exits 3 %lockstep run %s --test kind | FileCheck %s --check-prefix=KIND
// RUN: %exits 1 %lockstep run %s --test "wrong fence" | FileCheck %s --check-prefix=FENCE
// RUN: %lockstep run %s --test "image fence"
/*!
[config]
build_options: -cl-std=CL2.0
global_size: 2
local_size: 2
arg_in: 0 image uchar repeat 0 image_type 2d image_width 3 image_height 2 \
        image_channel_order R image_channel_data_type UNSIGNED_INT8
arg_out: 1 buffer uint[2]

[test]
name: race
kernel_name: race

[test]
name: row
kernel_name: row

[test]
name: unsampled
kernel_name: unsampled

[test]
name: kind
kernel_name: kind

[test]
name: wrong fence
kernel_name: swap
build_options: -DFENCE=CLK_GLOBAL_MEM_FENCE

[test]
name: image fence
kernel_name: swap
arg_out: 1 buffer uint[2] 2 1
!*/

// RACE: error: {{.*}}image(2, 1, 0){{.*}}[race]
kernel void race(write_only image2d_t image, global uint *out) {
  write_imageui(image, (int2)(2, 1), (uint4)(get_global_id(0) + 1));
}

// The bytes past the first row are the second's, but the texel is outside the image.
// ROW: error: {{.*}}image(3, 0, 0){{.*}}[out-of-bounds]
kernel void row(write_only image2d_t image, global uint *out) {
  write_imageui(image, (int2)(2 + get_global_id(0), 0), (uint4)(1));
}

// UNSAMPLED: error: {{.*}}image(-1, 1, 0){{.*}}[out-of-bounds]
// UNSAMPLED-NOT: error:
kernel void unsampled(read_only image2d_t image, global uint *out) {
  const int i = get_global_id(0);
  out[i] = read_imageui(image, (int2)(i - 1, 1)).x;
}

// KIND: the image 'image' holds unsigned integers but is read as real numbers
kernel void kind(read_only image2d_t image, global uint *out) {
  out[get_global_id(0)] = read_imagef(image, (int2)(0)).x;
}

#ifndef FENCE
#define FENCE CLK_IMAGE_MEM_FENCE
#endif
// FENCE: error: {{.*}}[race]
kernel void swap(read_write image2d_t image, global uint *out) {
  const int i = get_global_id(0);
  write_imageui(image, (int2)(i, 0), (uint4)(i + 1));
  work_group_barrier(FENCE);
  out[i] = read_imageui(image, (int2)(1 - i, 0)).x;
}

// RUN: %dump-ir %s -cl-std=CL1.2 | FileCheck %s --check-prefix=OLD
// RUN: %dump-ir %s -cl-std=CL2.0 | FileCheck %s --check-prefix=NEW
// RUN: %exits 1 %lockstep verify %s -cl-std=CL2.0 --block 64 --grid 1 | FileCheck %s

// OLD: barrier global image ;
// OLD-NEXT: fence group acquire-release global image ;
// NEW: barrier global ;
// NEW-NEXT: fence group acquire-release global ;
kernel void global_flag(void) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

#if __OPENCL_C_VERSION__ >= 200
// NEW: barrier image ;
// CHECK: buffer_with_image_flag: defect
kernel void buffer_with_image_flag(global int *a, global int *out) {
  int t = get_local_id(0);
  a[t] = t;
  barrier(CLK_IMAGE_MEM_FENCE);
  out[t] = a[t ^ 1];
}

void exchange(read_write image2d_t a, global int4 *out, cl_mem_fence_flags flags) {
  int t = get_local_id(0);
  write_imagei(a, (int2)(t, 0), (int4)(t));
  barrier(flags);
  out[t] = read_imagei(a, (int2)(t ^ 1, 0));
}

// NEW: barrier global image ;
// CHECK: image_with_both_flags: verified
kernel void image_with_both_flags(read_write image2d_t a, global int4 *out) {
  exchange(a, out, CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE);
}

// CHECK: image_with_image_flag: verified
kernel void image_with_image_flag(read_write image2d_t a, global int4 *out) {
  exchange(a, out, CLK_IMAGE_MEM_FENCE);
}

// CHECK: image_with_global_flag: defect
kernel void image_with_global_flag(read_write image2d_t a, global int4 *out) {
  exchange(a, out, CLK_GLOBAL_MEM_FENCE);
}

// CHECK: computed_without_image_flag: defect
kernel void computed_without_image_flag(read_write image2d_t a, global int4 *out, int local_too) {
  exchange(a, out, local_too ? CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
}
#endif

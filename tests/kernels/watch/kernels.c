// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad bounds 2>&1 | FileCheck %s --check-prefix=BOUNDS
// RUN: %lockstep watch -- %t good bounds
// BOUNDS: k [launch 2001 of 3000]: defect
// BOUNDS: .cl:2:{{.*}} error: out-of-bounds write of out[1024]
// BOUNDS: out[first + get_global_id(0) * STEP] = time;
// BOUNDS: launched at: {{.*}}host.h
// RUN: %exits 1 %lockstep watch -- %t bad aliased 2>&1 | FileCheck %s --check-prefix=ALIASED
// RUN: %lockstep watch -- %t good aliased
// ALIASED: read-write race on out[
// RUN: %exits 1 %lockstep watch -- %t bad contents 2>&1 | FileCheck %s --check-prefix=CONTENTS
// RUN: %lockstep watch -- %t good contents
// CONTENTS: write-write race on out[3]
// CONTENTS: note: the buffers held what the program had put in them
// RUN: %exits 1 %lockstep watch -- %t bad dull 2>&1 | FileCheck %s --check-prefix=DULL
// RUN: %lockstep watch -- %t good dull
// DULL: race on tile[
// RUN: %exits 1 %lockstep watch -- %t bad image 2>&1 | FileCheck %s --check-prefix=IMAGE
// RUN: %lockstep watch -- %t good image
// IMAGE: out-of-bounds write of picture(60, 0, 0)

#include "host.h"

static cl_kernel kernel_of(const char *text, const char *options) {
  program = build(text, options);
  return kernel_named("k");
}

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem out = buffer(0);
  if (is("bounds")) {
    // Only the last of the launches goes too far. The time does not matter.
    cl_kernel kernel = kernel_of("kernel void k(global int *out, int first, float time) {\n"
                                 "  out[first + get_global_id(0) * STEP] = time;\n}", "-D STEP=2");
    SET(kernel, 0, out);
    for (int step = 0; step < 3000; ++step) {
      const int first = step == 2000 && bad ? 2 : step % 2;
      const float time = step % 1000;
      SET(kernel, 1, first);
      SET(kernel, 2, time);
      clReleaseEvent(launch(queue, kernel, 0, N / 2, NULL));
    }
  } else if (is("aliased")) {
    cl_kernel kernel = kernel_of("kernel void k(global int *out, global const int *in) {\n"
                                 "  out[get_global_id(0)] = in[get_global_id(0) + 1] + 1;\n}", "");
    cl_mem in = bad ? out : buffer(0);
    SET(kernel, 0, out);
    SET(kernel, 1, in);
    launch(queue, kernel, 0, N / 2, NULL);
  } else if (is("contents")) {
    cl_kernel kernel = kernel_of("kernel void k(global int *out, global const int *places) {\n"
                                 "  out[places[get_global_id(0)]] = get_global_id(0);\n}", "");
    for (int i = 0; i < N; ++i)
      data[i] = bad && i == 700 ? 3 : N - 1 - i;
    cl_mem places = buffer(0);
    SET(kernel, 0, out);
    SET(kernel, 1, places);
    launch(queue, kernel, 0, N, NULL);
  } else if (is("image")) {
    cl_kernel kernel = kernel_of("kernel void k(write_only image2d_t picture) {\n"
                                 "  write_imagei(picture, (int2)(get_global_id(0), 0), 1);\n}", "");
    const cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, bad ? 60 : 64, 4};
    cl_mem picture = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    SET(kernel, 0, picture);
    launch(queue, kernel, 0, 64, NULL);
  } else if (is("dull")) {
    // The race would show only with other data than these zeros.
    cl_kernel kernel = kernel_of("kernel void k(global int *a, global const int *places, local int *tile) {\n"
                                 "  int t = get_local_id(0);\n"
                                 "  tile[t] = a[places[t]];\n"
                                 "  if (WAITS) barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "  a[16 + get_global_id(0)] = tile[15 - t];\n}", bad ? "-DWAITS=0" : "-DWAITS=1");
    cl_mem places = buffer(0);
    SET(kernel, 0, out);
    SET(kernel, 1, places);
    CHECK(clSetKernelArg(kernel, 2, 16 * sizeof(int), NULL));
    launch(queue, kernel, 0, N / 2, NULL);
  }
  return stop();
}

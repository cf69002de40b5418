// What a run shows holds for that launch alone.
// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad changed 2>&1 | FileCheck %s --check-prefix=CHANGED
// RUN: %lockstep watch -- %t good changed
// CHANGED: k [launch 3 of 4]: defect
// RUN: %exits 3 %lockstep watch --kernel-timeout 600 -- %t bad late 2>&1 | FileCheck %s --check-prefix=LATE
// LATE: it depends on what the buffers hold, and that was not captured
// RUN: %exits 3 %lockstep watch -- %t bad variable 2>&1 | FileCheck %s --check-prefix=VARIABLE
// VARIABLE: it depends on a variable of the program
// RUN: %exits 3 %lockstep watch -- %t bad host 2>&1 | FileCheck %s --check-prefix=ALIAS
// RUN: %lockstep watch -- %t good host
// RUN: %exits 3 %lockstep watch -- %t bad image 2>&1 | FileCheck %s --check-prefix=ALIAS
// RUN: %lockstep watch -- %t good image
// ALIAS: it writes to an argument that overlaps another
// RUN: %exits 1 %lockstep watch -- %t bad copied 2>&1 | FileCheck %s --check-prefix=COPIED
// RUN: %lockstep watch -- %t good copied
// COPIED: clCreateBuffer uses the memory
// RUN: %exits 3 %lockstep watch -- %t bad schedule 2>&1 | FileCheck %s --check-prefix=SCHEDULE
// RUN: %lockstep watch -- %t good schedule
// SCHEDULE: showed no defect, but another schedule

#include "host.h"

static cl_kernel kernel_of(const char *text, const char *options, cl_mem out, cl_mem in) {
  program = build(text, options);
  cl_kernel kernel = kernel_named("k");
  SET(kernel, 0, out);
  SET(kernel, 1, in);
  return kernel;
}

static cl_mem over(int *memory) {
  return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES / 2, memory, NULL);
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < N; ++i)
    data[i] = i;
  cl_mem out = buffer(0), in = buffer(0);
  if (is("changed") || is("late")) {
    cl_kernel kernel = kernel_of("kernel void k(global int *out, global int *places, int time) {\n"
                                 "  out[places[get_global_id(0)]] = get_global_id(0) + time;\n}", "", out, in);
    const int launches = is("late") ? 300 : 4;
    for (int number = 1; number <= launches; ++number) {
      const int time = is("late") ? 0 : number;
      data[0] = bad && number == launches - 1 ? 1 : 100;
      CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
      SET(kernel, 2, time);
      launch(queue, kernel, 0, 64, NULL);
    }
  } else if (is("schedule")) {
    // Two threads race only if thread 63 draws the first ticket.
    launch(queue, kernel_of("kernel void k(global int *out, global int *places) {\n"
                            "  int id = get_global_id(0), ticket = 1;\n"
                            "  TAKE atomic_inc(places + 1000);\n"
                            "  out[id == 63 && ticket == 1000 ? 0 : places[id]] = id + 100;\n}",
                            bad ? "-DTAKE=ticket=" : "-DTAKE=(void)", out, in), 0, 64, NULL);
  } else if (is("variable")) {
    cl_kernel kernel = kernel_of("global int stride = 1;\nkernel void k(global int *out, global int *places) {\n"
                                 "  out[places[get_global_id(0)] * stride] = get_global_id(0);\n}\n"
                                 "kernel void clear() { stride = 0; }", "-cl-std=CL3.0", out, in);
    launch(queue, kernel_named("clear"), 0, 16, NULL);
    launch(queue, kernel, 0, 64, NULL);
  } else if (is("host")) {
    launch(queue, kernel_of("kernel void k(global int *out, global int *in) {\n"
                            "  out[get_global_id(0)] = in[63 - get_global_id(0)] + 1;\n}", "",
                            over(data), over(bad ? data : data + N / 2)), 0, 64, NULL);
  } else if (is("image")) {
    const cl_image_format format = {CL_R, CL_SIGNED_INT32};
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = N, .buffer = bad ? out : in};
    launch(queue, kernel_of("kernel void k(global int *out, read_only image1d_buffer_t in) {\n"
                            "  out[get_global_id(0)] = read_imagei(in, 63 - (int)get_global_id(0)).x + 1;\n}", "",
                            out, clCreateImage(context, 0, &format, &shape, NULL, NULL)), 0, 64, NULL);
  } else {
    CHECK(clEnqueueReadBuffer(queue, in, !bad, 0, BYTES, data, 0, NULL, NULL));
    buffer(0);
  }
  return stop();
}

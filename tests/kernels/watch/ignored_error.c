// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad buffer 2>&1 | FileCheck %s --check-prefix=BUFFER
// RUN: %lockstep watch -- %t good buffer
// BUFFER: note: clCreateBuffer fails with CL_INVALID_BUFFER_SIZE (-61): the size is 0, or above
// BUFFER: error: clCreateBuffer gave no memory object, and clEnqueueWriteBuffer is called with it all the same [ignored-error]
// RUN: %exits 1 %lockstep watch -- %t bad build 2>&1 | FileCheck %s --check-prefix=BUILD
// RUN: %lockstep watch -- %t good build
// BUILD: error: a program did not build, and is asked for a kernel all the same
// RUN: %exits 1 %lockstep watch -- %t bad argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: %lockstep watch -- %t good argument
// ARGUMENT: error: argument 1 of kernel fill could not be set
// RUN: %exits 1 %lockstep watch -- %t bad launch 2>&1 | FileCheck %s --check-prefix=LAUNCH
// RUN: %lockstep watch -- %t good launch
// LAUNCH: error: clEnqueueNDRangeKernel failed to fill a buffer, and then clEnqueueReadBuffer reads it
// RUN: %exits 1 %lockstep watch -- %t bad write 2>&1 | FileCheck %s --check-prefix=WRITE
// RUN: %lockstep watch -- %t good write
// WRITE: error: clEnqueueWriteBuffer failed to fill a buffer, and then kernel copy reads it through in

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_int status;
  if (is("buffer")) {
    cl_mem memory = clCreateBuffer(context, 0, (size_t)1 << 60, NULL, &status);
    if (!bad && status != CL_SUCCESS)
      memory = buffer(0);
    clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
  } else if (is("build")) {
    const char *text = "kernel void k() { missing; }";
    cl_program probe = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (clBuildProgram(probe, 1, &device, "", NULL, NULL) == CL_SUCCESS || bad)
      clCreateKernel(probe, "k", NULL);
  } else if (is("argument")) {
    cl_kernel kernel = filler(buffer(0), 1);
    const cl_long wide = 2;
    if (clSetKernelArg(kernel, 1, sizeof wide, &wide) != CL_SUCCESS && !bad)
      SET(kernel, 1, argc);
    launch(queue, kernel, 0, N, NULL);
  } else if (is("launch")) {
    cl_mem out = buffer(0);
    cl_kernel kernel = filler(out, 1);
    const size_t count = N, group = 1000;
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, &group, 0, NULL, NULL) && !bad)
      launch(queue, kernel, 0, N, NULL);
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
  } else if (is("write")) {
    cl_mem in = buffer(0);
    if (clEnqueueWriteBuffer(queue, in, CL_TRUE, 4, BYTES, data, 0, NULL, NULL) && !bad)
      CHECK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
    launch(queue, copier(buffer(0), in), 0, N, NULL);
  }
  return stop();
}

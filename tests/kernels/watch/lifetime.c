// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad used 2>&1 | FileCheck %s --check-prefix=USED
// RUN: %lockstep watch -- %t good used
// USED: error: clEnqueueReadBuffer is given a memory object that has been released [use-after-release]
// USED: clCreateBuffer made it
// USED: clReleaseMemObject released the last reference
// USED: program: was ended by signal
// RUN: %exits 1 %lockstep watch -- %t bad twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: %lockstep watch -- %t good twice
// TWICE: error: clReleaseMemObject is given a memory object that has been released [extra-release]
// RUN: %exits 1 %lockstep watch -- %t bad argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: %lockstep watch -- %t good argument
// ARGUMENT: error: argument 0 of kernel fill has been released [released-argument]
// RUN: %exits 1 %lockstep watch -- %t bad queried 2>&1 | FileCheck %s --check-prefix=QUERIED
// RUN: %lockstep watch -- %t good queried
// QUERIED: error: the program holds no reference to this program

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem memory = buffer(0);
  cl_kernel kernel = is("argument") ? filler(memory, 1) : NULL;
  if (!bad)
    CHECK(clRetainMemObject(memory));
  CHECK(clReleaseMemObject(memory));
  if (is("used")) {
    clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
    // The report does not depend on how the program ends.
    if (bad)
      abort();
  } else if (is("twice")) {
    clReleaseMemObject(memory);
  } else if (is("argument")) {
    launch(queue, kernel, 0, N, NULL);
  } else if (is("queried")) {
    // A query gives back an object that something else keeps alive, but no reference to it.
    cl_program same;
    kernel = kernel_named("fill");
    clReleaseProgram(program);
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof same, &same, NULL));
    clGetProgramInfo(same, CL_PROGRAM_NUM_DEVICES, sizeof argc, &argc, NULL);
    // This is released below.
    program = bad ? same : NULL;
  }
  return stop();
}

// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: error: a program is built again while the host holds 1 kernel of it [rebuild-with-kernels]

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_kernel kernel = kernel_named("fill");
  if (!bad)
    clReleaseKernel(kernel);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  return stop();
}

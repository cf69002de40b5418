// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: host.h:{{[0-9:]+}} error: argument 1 of kernel fill has never been set [unset-argument]
// CHECK: called from main at {{.*}}unset_argument.c:16
// CHECK: see: OpenCL API specification, Executing Kernels

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_kernel kernel = kernel_named("fill");
  cl_mem out = buffer(0);
  SET(kernel, 0, out);
  if (!bad) SET(kernel, 1, argc);
  launch(queue, kernel, 0, N, NULL);
  return stop();
}

// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// RUN: %lockstep watch -- %t good handed
// CHECK: error: argument 1 of kernel fill was set by this thread, but another overwrote it
// CHECK: in thread 1 launches it
// CHECK: clSetKernelArg in thread 1 set it
// CHECK: clSetKernelArg in thread 2 overwrote it

#include "host.h"

static cl_kernel kernel;

static void *other(void *unused) {
  const int value = 2;
  SET(kernel, 1, value);
  // A thread that never launches has set it for another.
  if (!is("handed"))
    launch(queue, kernel, 0, N, NULL);
  return NULL;
}

int main(int argc, char **argv) {
  start(argc, argv);
  kernel = filler(buffer(0), 1);
  // A value that a launch has had is not lost.
  if (!bad && !is("handed"))
    launch(queue, kernel, 0, N, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, other, NULL);
  pthread_join(thread, NULL);
  launch(queue, kernel, 0, N, NULL);
  return stop();
}

// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: early_read.c:19:{{.*}} error: the program uses host memory before the transfer into it is known to be complete
// REQUIRES: breakpoints

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  int result = 0;
  CHECK(clEnqueueReadBuffer(queue, buffer(0), CL_FALSE, 0, sizeof result, &result, 0, NULL, NULL));
  CHECK(clFlush(queue));
  if (!bad)
    CHECK(clFinish(queue));
  // The processor stops after the instruction, so this line has one more.
  volatile int seen =
      result + 1;
  return stop() * seen;
}

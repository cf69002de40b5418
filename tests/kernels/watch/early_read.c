// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// REQUIRES: breakpoints

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  int result = 0;
  CHECK(clEnqueueReadBuffer(queue, buffer(0), CL_FALSE, 0, sizeof result, &result, 0, NULL, NULL));
  CHECK(clFlush(queue));
  if (!bad)
    CHECK(clFinish(queue));
  // CHECK: early_read.c:[[# @LINE + 1]]:{{.*}} error: the program uses host memory before the transfer
  volatile int seen = result;
  return stop() * seen;
}

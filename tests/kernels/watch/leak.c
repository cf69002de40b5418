// RUN: %host %s -o %t
// RUN: %lockstep watch -- %t bad 2>&1 | FileCheck %s
// CHECK: warning: this memory object is never released (5 times) [leak]
// CHECK-NOT: [leak]
// RUN: %lockstep watch -- %t good 2>&1 | FileCheck %s --check-prefix=GOOD
// GOOD-NOT: leak

#include "host.h"

static cl_mem last;

static void release_last(void) { clReleaseMemObject(last); }

int main(int argc, char **argv) {
  start(argc, argv);
  for (volatile int i = 0; i < 5; ++i) {
    cl_mem memory = buffer(0);
    if (!bad)
      clReleaseMemObject(memory);
  }
  // One that goes after `main` has returned is no leak.
  last = buffer(0);
  atexit(release_last);
  return stop();
}

// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: error: the host waits for a command that needs an event of another queue, which is never flushed [unflushed-event]

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_command_queue other = new_queue(0);
  cl_mem out = buffer(0);
  cl_event filled = launch(queue, filler(out, 1), 0, N, NULL);
  CHECK(clEnqueueReadBuffer(other, out, CL_FALSE, 0, BYTES, data, 1, &filled, NULL));
  // It may come after the command that waits.
  if (!bad)
    CHECK(clFlush(queue));
  CHECK(clFinish(other));
  return stop();
}

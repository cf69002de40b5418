// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad changed 2>&1 | FileCheck %s --check-prefix=CHANGED
// RUN: %lockstep watch -- %t good changed
// CHANGED: error: the program changes or frees host memory before the transfer from it is known to be complete [pending-transfer]
// CHANGED: clFinish comes too late
// The driver and the layer both read the freed memory, which is the fault to be found.
// RUN: env ASAN_OPTIONS=poison_heap=0:max_free_fill_size=64 %exits 1 %lockstep watch -- %t bad freed 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: %lockstep watch -- %t good freed
// FREED: error: the program changes or frees host memory
// RUN: %exits 1 %lockstep watch -- %t bad abandoned 2>&1 | FileCheck %s --check-prefix=ABANDONED
// RUN: %lockstep watch -- %t good abandoned
// ABANDONED: error: the program never waits for this transfer
// RUN: %exits 1 %lockstep watch -- %t bad relayed 2>&1 | FileCheck %s --check-prefix=RELAYED
// RUN: %lockstep watch -- %t good relayed
// RELAYED: error: a transfer uses host memory that another is still using

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem memory = buffer(0);
  int *host = calloc(N, sizeof(int));
  if (is("changed") || is("freed")) {
    CHECK(clEnqueueWriteBuffer(queue, memory, !bad, 0, BYTES, host, 0, NULL, NULL));
    if (is("changed"))
      host[N / 3] = 1;
    else
      free(host);
  } else if (is("abandoned")) {
    CHECK(clEnqueueReadBuffer(queue, memory, !bad, 0, BYTES, host, 0, NULL, NULL));
    return 0;
  } else if (is("relayed")) {
    // In one queue, the device itself changes the source of the second transfer.
    cl_command_queue second = bad ? new_queue(0) : queue;
    cl_mem target = buffer(0);
    launch(queue, filler(memory, 5), 0, N, NULL);
    CHECK(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, BYTES, host, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(second, target, CL_FALSE, 0, BYTES, host, 0, NULL, NULL));
    usleep(100000);
    CHECK(clFinish(second));
  }
  return stop();
}

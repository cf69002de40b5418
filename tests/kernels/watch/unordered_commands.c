// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad queues 2>&1 | FileCheck %s --check-prefix=QUEUES
// RUN: %lockstep watch -- %t good queues
// QUEUES: error: nothing orders two uses of byte 0 of a buffer: clEnqueueReadBuffer reads it, and kernel fill writes it through out [unordered-commands]
// QUEUES: came before, in another queue
// RUN: %exits 1 %lockstep watch -- %t bad within 2>&1 | FileCheck %s --check-prefix=WITHIN
// RUN: %lockstep watch -- %t good within
// WITHIN: error: nothing orders two uses of byte 0 of a buffer: kernel copy reads it through in, and clEnqueueWriteBuffer writes it
// WITHIN: in the same out-of-order queue
// RUN: %exits 1 %lockstep watch -- %t bad halves 2>&1 | FileCheck %s --check-prefix=HALVES
// RUN: %lockstep watch -- %t good halves
// HALVES: error: nothing orders two uses of byte 1984 of a buffer
// RUN: %exits 1 %lockstep watch -- %t bad readers 2>&1 | FileCheck %s --check-prefix=READERS
// RUN: %lockstep watch -- %t good readers
// READERS: error: nothing orders two uses of byte 0 of a buffer: kernel copy writes it through out, and kernel copy reads it through in
// RUN: %exits 1 %lockstep watch -- %t bad polled 2>&1 | FileCheck %s --check-prefix=POLLED
// RUN: %lockstep watch -- %t good polled
// POLLED: [unordered-commands]
// RUN: %exits 1 %lockstep watch -- %t bad gated 2>&1 | FileCheck %s --check-prefix=GATED
// RUN: %lockstep watch -- %t good gated
// GATED: [unordered-commands]
// RUN: %exits 1 %lockstep watch -- %t bad columns 2>&1 | FileCheck %s --check-prefix=COLUMNS
// RUN: %lockstep watch -- %t good columns
// COLUMNS: error: nothing orders two uses of byte 28 of a buffer

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_command_queue other = new_queue(0);
  cl_mem shared = buffer(0);
  if (is("queues")) {
    cl_event filled = launch(queue, filler(shared, 1), 0, N, NULL);
    CHECK(clFlush(queue));
    CHECK(clEnqueueReadBuffer(other, shared, CL_TRUE, 0, BYTES, data, !bad, bad ? NULL : &filled, NULL));
  } else if (is("within")) {
    other = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    CHECK(clEnqueueWriteBuffer(other, shared, CL_FALSE, 0, BYTES, data, 0, NULL, NULL));
    if (!bad)
      CHECK(clEnqueueBarrierWithWaitList(other, 0, NULL, NULL));
    launch(other, copier(buffer(0), shared), 0, N, NULL);
  } else if (is("halves")) {
    launch(queue, filler(shared, 1), 0, N / 2, NULL);
    launch(other, filler(shared, 2), N / 2 - (bad ? 16 : 0), N / 2, NULL);
  } else if (is("readers")) {
    // Neither parameter is const, so only the code tells which is written.
    launch(queue, copier(buffer(0), shared), 0, N, NULL);
    launch(other, bad ? copier(shared, buffer(0)) : copier(buffer(0), shared), 0, N, NULL);
  } else if (is("polled")) {
    cl_event filled = launch(queue, filler(shared, 1), 0, N, NULL);
    CHECK(clFlush(queue));
    for (cl_int status = CL_QUEUED; !bad && status != CL_COMPLETE; usleep(100))
      CHECK(clGetEventInfo(filled, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    CHECK(clEnqueueReadBuffer(other, shared, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
  } else if (is("gated")) {
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(other, filler(shared, 2), 0, N, gate);
    launch(queue, filler(shared, 1), 0, N, NULL);
    if (!bad)
      CHECK(clFinish(queue));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  } else if (is("columns")) {
    const size_t left[] = {0, 0, 0}, right[] = {bad ? 28 : 32, 0, 0}, size[] = {32, 8, 1};
    CHECK(clEnqueueWriteBufferRect(queue, shared, CL_FALSE, left, left, size, 64, 0, 0, 0, data, 0, NULL, NULL));
    CHECK(clEnqueueWriteBufferRect(other, shared, CL_FALSE, right, left, size, 64, 0, 0, 0, data, 0, NULL, NULL));
  }
  CHECK(clFinish(other));
  return stop();
}

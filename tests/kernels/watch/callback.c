// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad 2>&1 | FileCheck %s
// RUN: %lockstep watch -- %t good
// CHECK: error: clFinish blocks in a callback, which can deadlock the driver [blocking-in-callback]

#include "host.h"

static cl_command_queue other;
static volatile int was_called;

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *flag) {
  // The program has released the event, but it is lent for the time of its callback.
  CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  CHECK(bad ? clFinish(other) : clFlush(other));
  *(volatile int *)flag = 1;
}

int main(int argc, char **argv) {
  start(argc, argv);
  other = new_queue(0);
  cl_event gate = clCreateUserEvent(context, NULL);
  cl_event read;
  CHECK(clEnqueueReadBuffer(queue, buffer(0), CL_FALSE, 0, BYTES, data, 1, &gate, &read));
  CHECK(clSetEventCallback(read, CL_COMPLETE, on_complete, (void *)&was_called));
  clReleaseEvent(read);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clFlush(queue));
  while (!was_called)
    usleep(100);
  return data[0];
}

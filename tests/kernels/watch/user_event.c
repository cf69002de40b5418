// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad exits 2>&1 | FileCheck %s --check-prefix=EXITS
// RUN: %lockstep watch -- %t good exits
// EXITS: error: a user event is waited for, but never completed [incomplete-user-event]
// EXITS: program: exited with status 0
// RUN: %exits 1 %lockstep watch -- %t bad hangs 2>&1 | FileCheck %s --check-prefix=HANGS
// RUN: %lockstep watch -- %t good hangs
// HANGS: error: a user event is waited for, but never completed [incomplete-user-event]
// HANGS: program: was stopped, since it would wait for ever, in clFinish

#include "host.h"

static void *complete_later(void *gate) {
  // Longer than it takes to tell a deadlock.
  sleep(5);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  return NULL;
}

int main(int argc, char **argv) {
  start(argc, argv);
  cl_event gate = clCreateUserEvent(context, NULL);
  launch(queue, filler(buffer(0), 1), 0, N, gate);
  pthread_t thread;
  if (!bad && is("hangs"))
    pthread_create(&thread, NULL, complete_later, gate);
  else if (!bad)
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  return bad && is("exits") ? 0 : stop();
}

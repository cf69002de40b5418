// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad launch 2>&1 | FileCheck %s --check-prefix=LAUNCH
// RUN: %lockstep watch -- %t good launch
// LAUNCH: byte 1024 of a buffer, by way of objects that overlap{{.*}} [overlapping-sub-buffers]
// LAUNCH: clCreateSubBuffer made a sub-buffer
// RUN: %exits 1 %lockstep watch -- %t bad queues 2>&1 | FileCheck %s --check-prefix=QUEUES
// RUN: %lockstep watch -- %t good queues
// QUEUES: [overlapping-sub-buffers]

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem whole = buffer(0);
  cl_mem front = part_of(whole, 0, N / 2), back = part_of(whole, bad ? N / 4 : N / 2, N / 2);
  if (is("launch")) {
    launch(queue, copier(back, front), 0, N / 2, NULL);
  } else {
    cl_command_queue other = new_queue(0);
    launch(queue, filler(front, 1), 0, N / 2, NULL);
    launch(other, filler(back, 2), 0, N / 2, NULL);
    CHECK(clFinish(other));
  }
  return stop();
}

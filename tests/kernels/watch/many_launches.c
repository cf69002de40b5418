// RUN: %host %s -o %t
// RUN: %lockstep watch --kernel-timeout 600 -- %t good 2>&1 | FileCheck %s --check-prefix=GOOD
// GOOD: fill [120 launches]: verified
// RUN: %exits 1 %lockstep watch --kernel-timeout 600 -- %t bad 2>&1 | FileCheck %s
// CHECK: fill [launch 60 of 120]: defect
// RUN: %exits 3 %lockstep watch --max-launches 10 -- %t bad 2>&1 | FileCheck %s --check-prefix=FEW
// FEW: 10 of its 120 launches are verified, and the rest were not checked

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_kernel kernel = filler(buffer(0), 1);
  for (size_t number = 1; number <= 120; ++number)
    launch(queue, kernel, bad && number == 60 ? N - 15 : number, 16, NULL);
  return stop();
}

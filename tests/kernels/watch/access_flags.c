// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad writes 2>&1 | FileCheck %s --check-prefix=WRITES
// RUN: %lockstep watch -- %t good writes
// WRITES: error: a buffer is CL_MEM_READ_ONLY, but kernel copy writes it through out [access-flags]
// WRITES: clCreateBuffer made it so
// RUN: %exits 1 %lockstep watch -- %t bad reads 2>&1 | FileCheck %s --check-prefix=READS
// RUN: %lockstep watch -- %t good reads
// READS: error: a buffer is CL_MEM_WRITE_ONLY, but kernel copy reads it through in
// RUN: %exits 1 %lockstep watch -- %t bad guarded 2>&1 | FileCheck %s --check-prefix=GUARDED
// RUN: %lockstep watch -- %t good guarded
// GUARDED: [access-flags]

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem out = buffer(bad && is("writes") ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
  cl_mem in = buffer(bad && is("reads") ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);
  if (is("guarded")) {
    program = build("kernel void fill(global int *out, int value) { if (value) out[get_global_id(0)] = 1; }", "");
    launch(queue, filler(in, bad), 0, N, NULL);
  } else {
    launch(queue, copier(out, in), 0, N, NULL);
  }
  return stop();
}

// RUN: %host %s -o %t
// RUN: %exits 1 %lockstep watch -- %t bad writing 2>&1 | FileCheck %s --check-prefix=WRITING
// RUN: %lockstep watch -- %t good writing
// WRITING: error: byte 0 of a buffer is mapped for writing, but kernel copy reads it through in [mapped-buffer]
// WRITING: clEnqueueMapBuffer mapped it
// RUN: %exits 1 %lockstep watch -- %t bad reading 2>&1 | FileCheck %s --check-prefix=READING
// RUN: %lockstep watch -- %t good reading
// READING: is mapped for reading, but kernel fill writes it through out

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  cl_mem mapped = buffer(0);
  const cl_map_flags flags = is("writing") ? CL_MAP_WRITE : CL_MAP_READ;
  void *pointer = clEnqueueMapBuffer(queue, mapped, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, NULL);
  if (is("writing") && !bad)
    CHECK(clEnqueueUnmapMemObject(queue, mapped, pointer, 0, NULL, NULL));
  // What is mapped for reading may be read.
  launch(queue, is("reading") && bad ? filler(mapped, 1) : copier(buffer(0), mapped), 0, N, NULL);
  return stop();
}

// A binary that the process has itself built is traced to its source.
// RUN: %host %s -o %t
// RUN: %lockstep watch -- %t good write %t.bin 2>&1 | FileCheck %s --check-prefix=OWN
// OWN: fill [1 launch]: verified
// RUN: %exits 3 %lockstep watch -- %t good read %t.bin 2>&1 | FileCheck %s
// CHECK: fill [1 launch]: unknown
// CHECK: not checked: {{.*}}binary
// RUN: %lockstep watch --fail-on defect -- %t good read %t.bin

#include "host.h"

static unsigned char bytes[1 << 22];

int main(int argc, char **argv) {
  start(argc, argv);
  size_t size;
  cl_int status;
  const unsigned char *binary = bytes;
  FILE *file = fopen(argv[3], is("write") ? "w" : "r");
  if (is("write")) {
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    fwrite(bytes, 1, size, file);
  } else {
    size = fread(bytes, 1, sizeof bytes, file);
  }
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  CHECK(status);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  launch(queue, filler(buffer(0), 1), 0, N, NULL);
  return stop();
}

// RUN: %host %s -o %t
// RUN: %lockstep watch --inject-errors --no-verify -- %t good 2>&1 | FileCheck %s --check-prefix=GOOD
// GOOD-NOT: error:
// RUN: %exits 1 %lockstep watch --inject-errors --no-verify --timeout 4 -- %t bad 2>&1 | FileCheck %s
// CHECK: inject.c:[[@LINE+19]]:{{.*}} error: when clEnqueueMapBuffer fails, the program crashes
// CHECK: inject.c:[[@LINE+23]]:{{.*}} error: when clEnqueueReadBuffer fails, the program claims success
// CHECK: inject.c:[[@LINE+27]]:{{.*}} error: when clFinish fails, the program hangs

#include "host.h"

int main(int argc, char **argv) {
  cl_platform_id platform;
  cl_int status;
  bad = strcmp(argv[1], "bad") == 0;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  queue = new_queue(0);
  cl_mem memory = buffer(0);

  // Each of the next three calls is checked only by the good program.
  volatile int *view =
      clEnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, &status);
  if (!bad)
    CHECK(status);
  data[0] = view[0];
  CHECK(clEnqueueUnmapMemObject(queue, memory, (void *)view, 0, NULL, NULL));
  status = clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, BYTES, data, 0, NULL, NULL);
  if (!bad)
    CHECK(status);

  // A second try is a recovery.
  while (clFinish(queue) != CL_SUCCESS)
    if (bad)
      pause();
  return 0;
}

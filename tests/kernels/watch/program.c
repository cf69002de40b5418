// RUN: rm -rf %t && mkdir -p '%t/a b' && cd %t && %host %s -o 'a b/app'

// The program keeps its streams and its arguments, and the report follows on stderr.
// RUN: echo 41 | %lockstep watch -- 'a b/app' good echo --help 2> report | FileCheck %s --check-prefix=OWN
// OWN-NOT: {{.}}
// OWN: 42 --help
// OWN-NOT: {{.}}
// RUN: FileCheck %s --check-prefix=REPORT < report
// REPORT: fill [1 launch]: verified
// RUN: echo 41 | %lockstep watch -o file -- 'a b/app' good echo --help 2>&1 | FileCheck %s --check-prefix=OWN
// RUN: FileCheck %s --check-prefix=REPORT < file
// RUN: %exits 2 %lockstep watch -o 'a b/app' -- 'a b/app' 2>&1 | FileCheck %s --check-prefix=CLOBBER
// CLOBBER: is part of the command

// Every process counts, whether a shell starts it or it outlives its parent.
// RUN: %exits 2 %lockstep watch --format json -o json -- ./absent && grep absent json
// RUN: %exits 1 %lockstep watch --format json -o json -- sh -c '"a b/app" good; "a b/app" bad; true'
// RUN: FileCheck %s --check-prefix=JSON < json
// JSON: "processes": 2
// JSON: "rule": "unset-argument"
// JSON: "function": "clEnqueueNDRangeKernel"
// JSON: "file": "{{.*}}program.c"
// RUN: %exits 1 %lockstep watch -- 'a b/app' bad orphan 2>&1 | FileCheck %s --check-prefix=ORPHAN
// ORPHAN: [unset-argument]
// RUN: %lockstep watch -- 'a b/app' good forks

// RUN: %exits 2 %lockstep watch -- true 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: %exits 2 %lockstep watch -- env -u OPENCL_LAYERS 'a b/app' bad 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: no OpenCL call was seen
// RUN: %exits 2 %lockstep watch -- ./absent 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: cannot start ./absent: No such file
// RUN: %exits 2 %lockstep watch -- 'a b/app' good fails 2>&1 | FileCheck %s --check-prefix=FAILS
// FAILS: program: exited with status 5

// A kill loses nothing.
// RUN: %exits 1 %lockstep watch -- 'a b/app' bad killed 2>&1 | FileCheck %s --check-prefix=KILLED
// KILLED: [unset-argument]
// KILLED: program: was ended by signal 9
// RUN: %exits 2 %lockstep watch --timeout 1 -- 'a b/app' good sleeps 2>&1 | FileCheck %s --check-prefix=SLEEPS
// SLEEPS: program: was stopped after
// RUN: %exits 1 %lockstep watch -- 'a b/app' bad interrupts 2>&1 | FileCheck %s --check-prefix=INTERRUPTED
// INTERRUPTED: [unset-argument]
// INTERRUPTED: program: was interrupted

#include "host.h"

#include <signal.h>
#include <sys/wait.h>

int main(int argc, char **argv) {
  if (argc > 2 && strcmp(argv[2], "orphan") == 0 && fork() != 0)
    return 0;
  start(argc, argv);
  int value = 0;
  if (is("echo") && scanf("%d", &value) != 1)
    return 6;
  cl_mem out = buffer(0);
  const size_t count = N;
  cl_kernel kernel = bad ? kernel_named("fill") : filler(out, value + 1);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
  CHECK(clFinish(queue));
  if (is("echo")) {
    CHECK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, BYTES, data, 0, NULL, NULL));
    printf("%d %s\n", data[N - 1], argv[3]);
  } else if (is("forks")) {
    if (fork() == 0)
      _exit(clRetainMemObject(out) != CL_SUCCESS || clReleaseMemObject(out) != CL_SUCCESS);
    wait(&value);
  } else if (is("killed")) {
    raise(SIGKILL);
  } else if (is("interrupts")) {
    kill(getppid(), SIGTERM);
  }
  if (is("sleeps") || is("interrupts"))
    pause();
  stop();
  return is("fails") ? 5 : value != 0 && is("forks");
}

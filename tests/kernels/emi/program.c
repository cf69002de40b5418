// A whole program gets its variants through the layer, with no change to its host code.
// RUN: rm -rf %t && mkdir %t && cd %t && %host %s -o app
// DEFINE: %{emi} = %lockstep emi --optimisations 1 --substitutions 1 --emi_block 2 --no-reduce
// RUN: %{emi} -d pocl -- ./app good gpu | grep -x 'app, 1, 1, 2, OKAY'

// It is not to keep the binary of a variant, which has a further parameter.
// RUN: %{emi} -- ./app good binaries && test $(grep -c '^0$' binaries) -eq 4

// RUN: %exits 3 %{emi} -- ./app good clock 2>&1 | FileCheck %s --check-prefix=CLOCK --implicit-check-not=BAD_
// CLOCK: two of its runs with no dead block differ: in argument 0 of fill, element 0
// RUN: %exits 1 %{emi} -- ./app good race | FileCheck %s --check-prefix=RACE --implicit-check-not=BAD_
// RACE: the kernel is at fault, so no driver can be blamed
// RUN: %exits 2 %{emi} -- ./app good source 2>&1 | FileCheck %s --check-prefix=SOURCE
// SOURCE: with the empty block, fill is not the variant that was meant
// RUN: %exits 2 %{emi} -- sh -c 'ln -s /dev/full "${LOCKSTEP_EMI_FOLDER:-.}/sightings"; ./app good' 2>&1 | grep 'no room for its outputs'

// RUN: %vendors %t/bad miscompile@build exit@clBuildProgram hang@clBuildProgram
// RUN: export OCL_ICD_VENDORS=%t/bad MOCK_TRIGGER='lockstep_dead_2\b'
// RUN: %exits 1 %{emi} -d exit -- ./app good | grep 'app, 1, 1, 2, BAD_NO_OUTPUT'
// RUN: %exits 1 %{emi} -d hang --timeout 15 -- ./app good | grep 'app, 1, 1, 2, BAD_TIMEOUT'
// RUN: env MOCK_REPLACEMENT=@ %exits 1 %{emi} -d miscompile -- ./app good | grep 'BAD_EXIT_CODE'
// RUN: export MOCK_TRIGGER='(dead_2\) \{[^@]*?)= value' MOCK_REPLACEMENT='$1= -value'
// RUN: %exits 1 %{emi} -d miscompile -o found -- ./app good | FileCheck %s --check-prefix=DIFF
// DIFF: app, 1, 1, 2, BAD_DIFF
// DIFF: # found/app-opt1-sub1-block2: wrong-code
#include "host.h"

int main(int argc, char **argv) {
  static char own[200];
  const char *name = argc > 2 ? argv[2] : "";
  if (strcmp(name, "race") == 0)
    source = "kernel void fill(global int *out, int value) { out[0] = get_global_id(0); }";
  if (strcmp(name, "source") == 0) {
    snprintf(own, sizeof own, "kernel void fill(global int *out, int v%d) {}", getpid());
    source = own;
  }
  start(argc, argv);
  if (is("gpu")) {
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  }
  if (is("binaries")) {
    size_t bytes;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    FILE *file = fopen("binaries", "a");
    fprintf(file, "%zu\n", bytes);
    fclose(file);
  }
  cl_mem out = buffer(0);
  cl_kernel kernel = filler(out, is("clock") ? getpid() : 3);
  cl_uint arguments;
  CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL));
  CHECK(arguments - 2);
  launch(queue, kernel, 0, N, NULL);
  CHECK(clEnqueueReadBuffer(queue, out, CL_FALSE, 0, BYTES, data, 0, NULL, NULL));
  return stop();
}

// A kernel is judged as the driver built it.
// RUN: rm -rf %t && mkdir %t && cd %t && %host %s -o app
// RUN: %exits 3 %lockstep watch -- ./app bad header 2>&1 | FileCheck %s --check-prefix=HEADER
// RUN: %lockstep watch -- ./app good header
// HEADER: not checked: {{.*}}step.h has changed since it was built
// RUN: %exits 1 %lockstep watch -- ./app bad linked 2>&1 | FileCheck %s
// RUN: %lockstep watch -- ./app good linked
// RUN: %exits 1 %lockstep watch -- ./app bad predefined 2>&1 | FileCheck %s
// RUN: %lockstep watch -- ./app good predefined
// CHECK: write-write race on out[0]

#include "host.h"

#define KERNEL(step) "kernel void k(global int *out) { out[get_global_id(0) * " step "] = get_global_id(0); }\n"

static void write_header(int step) {
  FILE *file = fopen("step.h", "w");
  fprintf(file, "#define STEP %d\n", step);
  fclose(file);
}

static cl_program compiled(const char *text) {
  cl_program unit = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  CHECK(clCompileProgram(unit, 1, &device, "", 0, NULL, NULL, NULL, NULL));
  return unit;
}

int main(int argc, char **argv) {
  start(argc, argv);
  if (is("header")) {
    write_header(!bad);
    program = build("#define NAME \"step.h\"\n#include NAME\n" KERNEL("STEP"), "-I.");
  } else if (is("linked")) {
    const cl_program units[] = {
        compiled(bad ? "#define STEP 1\nint stride(void);\n" KERNEL("stride()")
                     : "#define STEP 0\nint stride(void);\n" KERNEL("stride()")),
        compiled(bad ? "#ifndef STEP\n#define STEP 0\n#endif\nint stride(void) { return STEP; }"
                     : "#ifndef STEP\n#define STEP 1\n#endif\nint stride(void) { return STEP; }")};
    program = clLinkProgram(context, 1, &device, "", 2, units, NULL, NULL, NULL);
  } else {
    program = build("#if POCL_DEVICE_ADDRESS_BITS == 64 || defined __INTEL_LLVM_COMPILER\n"
                    "#define STEP !BAD\n#else\n#define STEP BAD\n#endif\n" KERNEL("STEP"),
                    bad ? "-DBAD=1" : "-DBAD=0");
  }
  cl_kernel kernel = kernel_named("k");
  cl_mem out = buffer(0);
  SET(kernel, 0, out);
  launch(queue, kernel, 0, N, NULL);
  CHECK(clFinish(queue));
  if (is("header") && bad) {
    // The clock of files is coarse.
    usleep(20000);
    write_header(1);
  }
  return stop();
}

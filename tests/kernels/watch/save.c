// RUN: rm -rf %t && mkdir %t && cd %t && %host %s -o app
// RUN: %exits 1 %lockstep watch --save bad -- ./app bad
// RUN: %lockstep watch --save good -- ./app good

// Only the owner may read the data.
// RUN: find bad good -perm /077 | count 0
// RUN: %exits 1 %lockstep run bad/scatter-1.program_test | FileCheck %s
// CHECK: write-write race on out[3]
// RUN: %lockstep run good/scatter-1.program_test
// RUN: %lockstep run --device all good/scatter-1.program_test
// RUN: %exits 1 %lockstep verify bad/scatter-1.program_test

// A second run overwrites nothing.
// RUN: cp -r good before
// RUN: %exits 1 %lockstep watch --save good -- ./app bad
// RUN: sh -c 'cd before; for file in *; do cmp $file ../good/$file || exit 1; done'

// RUN: %exits 3 %lockstep watch --no-capture -- ./app bad 2>&1 | FileCheck %s --check-prefix=BLIND
// BLIND: it depends on what the buffers hold, and that was not captured

#include "host.h"

int main(int argc, char **argv) {
  start(argc, argv);
  program = build("kernel void scatter(global int *out, global const int *places, float2 pair) {\n"
                  "  out[places[get_global_id(0)]] = get_global_id(0) + pair.y * FACTOR;\n}",
                  "-D FACTOR=2");
  cl_kernel kernel = kernel_named("scatter");
  cl_mem out = buffer(0);
  for (int i = 0; i < N; ++i)
    data[i] = bad && i == 700 ? 3 : N - 1 - i;
  cl_mem places = buffer(0);
  const cl_float2 pair = {{0.1f, 3}};
  SET(kernel, 0, out);
  SET(kernel, 1, places);
  SET(kernel, 2, pair);
  launch(queue, kernel, 0, N, NULL);
  return stop();
}

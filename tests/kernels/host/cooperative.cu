// The grid has a barrier only in a cooperative launch.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

#include <cooperative_groups.h>
namespace cg = cooperative_groups;

#define ROTATE(name)                                                                               \
  __global__ void name(int *data, int *out) {                                                      \
    data[blockIdx.x] = 1;                                                                          \
    cg::this_grid().sync();                                                                        \
    out[blockIdx.x] = data[(blockIdx.x + 1) % gridDim.x];                                          \
  }
// CHECK: cooperative [{{.*}}]: verified
ROTATE(cooperative)
// CHECK: chevrons [{{.*}}]: defect
// CHECK: the launch is not cooperative
ROTATE(chevrons)
// CHECK: runtime [{{.*}}]: defect
ROTATE(runtime)
// CHECK-DAG: both [cooperative.cu:[[#@LINE+22]]]: verified
// CHECK-DAG: both [cooperative.cu:[[#@LINE+22]]]: defect
ROTATE(both)

// CHECK: waitsFirst [{{.*}}]: defect
__global__ void waitsFirst() { cg::this_grid().sync(); }

// CHECK: asks [{{.*}}]: verified
__global__ void asks(int *out) {
  const cg::grid_group grid = cg::this_grid();
  out[grid.thread_rank()] = 1;
  if (grid.is_valid())
    grid.sync();
}

void run(int *data, int *out) {
  void *arguments[] = {&data, &out};
  cudaLaunchCooperativeKernel((void *)cooperative, 4, 1, arguments);
  chevrons<<<4, 1>>>(data, out);
  cudaLaunchKernel((void *)runtime, 4, 1, arguments);
  waitsFirst<<<4, 1>>>();
  asks<<<4, 32>>>(out);
  cudaLaunchCooperativeKernel((void *)both, 4, 1, arguments);
  both<<<4, 1>>>(data, out);
}

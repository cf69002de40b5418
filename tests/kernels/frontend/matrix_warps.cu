// A matrix instruction needs all 32 lanes, though a shuffle does without those that have exited.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s
// RUN: %exits 3 %lockstep verify %s --block 48 --grid 1 --kernel by_warp | FileCheck %s --check-prefix SHORT
// RUN: %lockstep verify %s --block '*,1,1' --kernel by_warp | FileCheck %s --check-prefix OPEN

#include <mma.h>
using namespace nvcuda::wmma;

__device__ void use(float *out, const float *in) {
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(sum, in, 16, mem_row_major);
  out[threadIdx.x] = sum.x[0];
}

// CHECK-LABEL: by_warp: verified
// SHORT: by_warp: unknown
// OPEN: each warp that makes a matrix instruction has 32 threads
__global__ void by_warp(float *out, const float *in, unsigned rows) {
  if (threadIdx.x / 32 * 32 >= rows)
    return;
  use(out, in);
}

// CHECK-LABEL: by_lane: defect
// CHECK: a matrix instruction needs every lane of the warp
__global__ void by_lane(float *out, const float *in, unsigned rows) {
  if (threadIdx.x >= rows)
    return;
  use(out, in);
}

// CHECK-LABEL: shuffles: verified
__global__ void shuffles(float *out, const float *in, unsigned rows) {
  if (threadIdx.x >= rows)
    return;
  out[threadIdx.x] = __shfl_sync(~0U, in[threadIdx.x], 0);
}

// The lanes of a warp have to pass a fragment's load or store one pointer and one stride.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

#include <mma.h>
using namespace nvcuda;

__device__ void load(float *out, const float *tile, unsigned stride) {
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::load_matrix_sync(sum, tile, stride, wmma::mem_row_major);
  out[threadIdx.x] = sum.x[0];
}
// CHECK-LABEL: by_warp: verified
__global__ void by_warp(float *out, const float *in, const int *tiles, int n, unsigned stride) {
  const float *tile = in + threadIdx.x / 32 * 256;
  for (int i = 0; i < n; ++i, tile += 512) {
    load(out, tile, stride);
    load(out, in + tiles[i + threadIdx.x / 32], 16);
  }
}
// CHECK-LABEL: by_lane: defect
// CHECK: the threads pass different arguments
__global__ void by_lane(float *out, const float *in) { load(out, in + threadIdx.x * 256, 16); }
// CHECK-LABEL: two_buffers: defect
__global__ void two_buffers(float *out, const float *a, const float *b) { load(out, threadIdx.x % 2 ? a : b, 16); }
// CHECK-LABEL: two_strides: defect
__global__ void two_strides(float *out, const float *in) { load(out, in, 16 + threadIdx.x % 2 * 16); }

// Any lane of a warp may make the accesses of a matrix instruction.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s

#include <mma.h>
using namespace nvcuda;

template <bool syncs, int rowsApart> __device__ void throughShared(float *out) {
  __shared__ float tiles[2][256];
  float *tile = tiles[threadIdx.x / 32];
  for (int i = threadIdx.x % 32; i < 256; i += 32) tile[i] = i + 1;
  if (syncs) __syncwarp();
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::load_matrix_sync(sum, tile, 16, wmma::mem_row_major);
  wmma::store_matrix_sync(out + (blockIdx.x * 2 + threadIdx.x / 32) * rowsApart * 16, sum, 16, wmma::mem_row_major);
}
// CHECK: tile_for_each_warp: verified
__global__ void tile_for_each_warp(float *out) { throughShared<true, 16>(out); }
// CHECK: no_warp_barrier: defect
__global__ void no_warp_barrier(float *out) { throughShared<false, 16>(out); }
// CHECK: tiles_overlap: {{defect|unknown}}
__global__ void tiles_overlap(float *out) { throughShared<true, 8>(out); }

__device__ unsigned loadMatrix(const void *row) {
  unsigned part;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(part) : "r"((unsigned)__cvta_generic_to_shared(row)));
  return part;
}
// The lane that names a row is not the one that reads it.
// CHECK: loads_its_own_row: {{defect|unknown}}
__global__ void loads_its_own_row(unsigned *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = make_int4(1, 2, 3, threadIdx.x);
  out[blockIdx.x * 64 + threadIdx.x] = loadMatrix(&rows[threadIdx.x]);
}
// CHECK: syncs_before_loading: verified
__global__ void syncs_before_loading(unsigned *out) {
  __shared__ int4 rows[64];
  rows[threadIdx.x] = make_int4(1, 2, 3, threadIdx.x);
  __syncwarp();
  out[blockIdx.x * 64 + threadIdx.x] = loadMatrix(&rows[threadIdx.x]);
}

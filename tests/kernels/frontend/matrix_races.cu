// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s
#include <mma.h>
using namespace nvcuda::wmma;

template <bool waits, int stride> __global__ void staged(const half *in, float *out) {
  __shared__ half tile[16 * 16];
  for (int i = threadIdx.x; i < 16 * 16; i += 64)
    tile[i] = in[i];
  if (waits)
    __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0.0F);
  load_matrix_sync(a, tile, 16);
  load_matrix_sync(b, tile, stride);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out + threadIdx.x / 32 * 16, sum, 32, mem_row_major);
}

// CHECK: staged<true, 16>: verified
template __global__ void staged<true, 16>(const half *, float *);
// CHECK: staged<false, 16>: defect
// CHECK: race on tile[
template __global__ void staged<false, 16>(const half *, float *);
// CHECK: staged<true, 24>: defect
// CHECK: [out-of-bounds]
template __global__ void staged<true, 24>(const half *, float *);

// CHECK: half_warp: defect
// CHECK: [divergence]
__global__ void half_warp(float *out) {
  fragment<accumulator, 16, 16, 16, float> sum;
  if (threadIdx.x < 16)
    load_matrix_sync(sum, out, 16, mem_col_major);
  __syncthreads();
}

// Only the first eight lanes give an address.
// CHECK: one_matrix: verified
__global__ void one_matrix(int *out) {
  __shared__ int4 rows[8];
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
               : "=r"(out[threadIdx.x])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(rows) + threadIdx.x % 32 * 16)));
}

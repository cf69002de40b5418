// A thread's asynchronous copy lasts until that thread has waited for its batch.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s

#include <cuda_pipeline.h>

enum Fault { none, noWait, waitsLate, keepsTwo, noBarrierBeforeReuse };

template <Fault fault> __device__ void once(const int *in, int *out, int partner) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  if (fault == none) __pipeline_wait_prior(0);
  __syncthreads();
  if (fault == waitsLate) __pipeline_wait_prior(0);
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x ^ partner];
}
// CHECK: waits_then_syncs: verified
__global__ void waits_then_syncs(const int *in, int *out) { once<none>(in, out, 33); }
// CHECK: syncs_then_waits: defect
__global__ void syncs_then_waits(const int *in, int *out) { once<waitsLate>(in, out, 33); }
// CHECK: reads_its_own: verified
__global__ void reads_its_own(const int *in, int *out) { once<waitsLate>(in, out, 0); }
// CHECK: reads_its_own_early: defect
__global__ void reads_its_own_early(const int *in, int *out) { once<noWait>(in, out, 0); }

template <Fault fault> __device__ void pipelined(const int *in, int *out, int tiles) {
  __shared__ int stage[2][64];
  int sum = 0;
  __pipeline_memcpy_async(&stage[0][threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  for (int t = 0; t < tiles; ++t) {
    if (t + 1 < tiles)
      __pipeline_memcpy_async(&stage[(t + 1) % 2][threadIdx.x], &in[(t + 1) * 64 + threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(fault == keepsTwo ? 2 : 1);
    __syncthreads();
    sum += stage[t % 2][63 - threadIdx.x];
    if (fault != noBarrierBeforeReuse) __syncthreads();
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
// CHECK: two_stages: verified
__global__ void two_stages(const int *in, int *out, int tiles) { pipelined<none>(in, out, tiles); }
// CHECK: keeps_two_pending: defect
__global__ void keeps_two_pending(const int *in, int *out, int tiles) { pipelined<keepsTwo>(in, out, tiles); }
// CHECK: reuses_a_stage: defect
__global__ void reuses_a_stage(const int *in, int *out, int tiles) { pipelined<noBarrierBeforeReuse>(in, out, tiles); }

template <int partner> __device__ void forWarp(const int *in, int *out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], sizeof(int));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x ^ partner];
}
// CHECK: within_a_warp: verified
__global__ void within_a_warp(const int *in, int *out) { forWarp<16>(in, out); }
// CHECK: across_warps: defect
__global__ void across_warps(const int *in, int *out) { forWarp<32>(in, out); }

// Each fault in the use of a primitive is named, with its cure.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

// CHECK-LABEL: no_wait: defect
// CHECK: race on tile[0]: the copy has not been waited for
// CHECK: help: commit the copy at line [[@LINE+3]] and wait for its batch before line [[@LINE+6]]
__global__ void no_wait(const int *in, int *out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
}

// CHECK-LABEL: wait_after_barrier: defect
// CHECK: no barrier follows the wait for the copy
// CHECK: help: a wait covers only the caller's own copies
__global__ void wait_after_barrier(const int *in, int *out) {
  __shared__ int tile[64];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  __syncthreads();
  __pipeline_wait_prior(0);
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

// CHECK-LABEL: mask_too_wide: defect
// CHECK: divergence at a warp operation: the mask names a lane that does not arrive
// CHECK: waits here with mask 0xffffffff
__global__ void mask_too_wide(int *out) {
  int value = threadIdx.x;
  if (threadIdx.x < 16)
    value = __shfl_xor_sync(0xffffffff, value, 1);
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = value;
}

// CHECK-LABEL: mask_too_narrow: defect
// CHECK: the mask leaves out the caller
// CHECK: thread 16 of group {{.}} waits here with mask 0x0000ffff
__global__ void mask_too_narrow(int *out) {
  out[blockIdx.x * 64 + threadIdx.x] = __reduce_add_sync(0xffff, threadIdx.x);
}

// CHECK-LABEL: barrier_never_fills: defect
// CHECK: divergence at a named barrier: it waits for 96 arrivals and gets 64
__global__ void barrier_never_fills() { asm volatile("bar.sync 1, 96;" ::: "memory"); }

// CHECK-LABEL: one_grid_barrier_short: defect
// CHECK: help: only a barrier for the whole grid orders different groups
__global__ void one_grid_barrier_short(int *data) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  data[i] = i;
  cooperative_groups::this_grid().sync();
  data[i] = data[127 - i] + 1;
}

// A local counter is no further from its start than the other threads can have moved it.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s
template <int Start>
__device__ void reset(unsigned &count) {
  if (threadIdx.x == 0)
    count = Start;
  __syncthreads();
}

// CHECK: compact: verified
__global__ void compact(const int *in) {
  __shared__ unsigned count, kept[64];
  reset<0>(count);
  if (in[threadIdx.x] > 0)
    kept[atomicAdd(&count, 1)] = threadIdx.x;
}
// CHECK: starts_at_one: defect
__global__ void starts_at_one(const int *in) {
  __shared__ unsigned count, kept[64];
  reset<1>(count);
  kept[atomicAdd(&count, 1)] = threadIdx.x;
}
// CHECK: moved_again: {{defect|unknown}}
__global__ void moved_again() {
  __shared__ unsigned count, kept[64];
  reset<0>(count);
  kept[atomicAdd(&count, 1)] = threadIdx.x;
  atomicAdd(&count, 1);
}
// CHECK: twice: defect
__global__ void twice(int n) {
  __shared__ unsigned count, kept[64];
  reset<0>(count);
  for (int i = 0; i < n; ++i)
    kept[atomicAdd(&count, 1)] = threadIdx.x;
}
// CHECK: downwards: verified
__global__ void downwards() {
  __shared__ unsigned count, kept[64];
  reset<63>(count);
  kept[atomicSub(&count, 1)] = threadIdx.x;
}
// CHECK: below_zero: defect
__global__ void below_zero() {
  __shared__ unsigned count, kept[64];
  reset<62>(count);
  kept[atomicSub(&count, 1)] = threadIdx.x;
}

// CHECK: reset_each_time: verified
__global__ void reset_each_time(int *out, int n) {
  __shared__ unsigned count;
  reset<0>(count);
  for (int i = 0; i < n; ++i) {
    out[(size_t{blockIdx.x} << 32) + atomicAdd(&count, 1)] = threadIdx.x;
    __syncthreads();
    reset<0>(count);
  }
}
// CHECK: kept_past_reset: defect
__global__ void kept_past_reset(int *out, int n) {
  __shared__ unsigned count;
  reset<0>(count);
  unsigned ticket = 0;
  for (int i = 0; i < n; ++i) {
    if (i == threadIdx.x % 2)
      ticket = atomicAdd(&count, 1);
    __syncthreads();
    reset<0>(count);
  }
  if (n > 1)
    out[(size_t{blockIdx.x} << 32) + ticket] = threadIdx.x;
}

// What the lanes of a warp are known to share, and what their barriers order.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s

constexpr unsigned everyLane = 0xffffffffu;

// CHECK: ballot_as_mask: verified
__global__ void ballot_as_mask(float *data, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  const unsigned members = __ballot_sync(everyLane, i < n);
  if (i < n) data[i] = __shfl_xor_sync(members, data[i], 1);
}
// CHECK: ballot_of_another_test: defect
__global__ void ballot_of_another_test(float *data, int n) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  const unsigned members = __ballot_sync(everyLane, i <= n);
  if (i < n) data[i] = __shfl_xor_sync(members, data[i], 1);
  __syncthreads();
}

// CHECK: active_mask: verified
__global__ void active_mask(int *data) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  if (data[i] > 3) data[i] = __shfl_sync(__activemask(), i, 0);
  __syncthreads();
}
// CHECK: stale_active_mask: {{defect|unknown}}
__global__ void stale_active_mask(int *data) {
  const int i = blockIdx.x * 64 + threadIdx.x;
  const unsigned before = __activemask();
  if (data[i] > 3) data[i] = __shfl_sync(before, i, 0);
  __syncthreads();
}

// CHECK: loop_on_a_vote: verified
__global__ void loop_on_a_vote(int *data) {
  int &own = data[blockIdx.x * 64 + threadIdx.x];
  while (__any_sync(everyLane, own > 0)) own -= __shfl_down_sync(everyLane, 1, 1);
  __syncthreads();
}
// A vote is shared by a warp, not by the block.
// CHECK: barrier_under_a_vote: defect
__global__ void barrier_under_a_vote(int *data) {
  if (__any_sync(everyLane, data[threadIdx.x] > 40)) __syncthreads();
  __syncthreads();
}

template <int first, bool butterfly> __device__ float sum(float v) {
  for (int step = first; step > 0; step /= 2)
    v += butterfly ? __shfl_xor_sync(everyLane, v, step) : __shfl_down_sync(everyLane, v, step);
  return v;
}
// CHECK: full_butterfly: verified
__global__ void full_butterfly(const float *in, float *out) {
  out[blockIdx.x * 2 + threadIdx.x / 32] = sum<16, true>(in[threadIdx.x]);
}
// CHECK: half_butterfly: defect
__global__ void half_butterfly(const float *in, float *out) {
  out[blockIdx.x * 2 + threadIdx.x / 32] = sum<8, true>(in[threadIdx.x]);
}
// CHECK: shuffles_down: defect
__global__ void shuffles_down(const float *in, float *out) {
  out[blockIdx.x * 2 + threadIdx.x / 32] = sum<16, false>(in[threadIdx.x]);
}
// CHECK: unrolled_butterfly: verified
__global__ void unrolled_butterfly(const int *in, int *out) {
  int v = in[threadIdx.x];
  v = max(v, __shfl_xor_sync(everyLane, v, 2));
  v = max(v, __shfl_xor_sync(everyLane, v, 1));
  out[blockIdx.x * 16 + threadIdx.x / 4] = v;
}
// CHECK: butterfly_of_differences: defect
__global__ void butterfly_of_differences(const int *in, int *out) {
  int v = in[threadIdx.x];
  v -= __shfl_xor_sync(everyLane, v, 1);
  out[blockIdx.x * 32 + threadIdx.x / 2] = v;
}
// CHECK: reduced: verified
__global__ void reduced(const int *in, int *out) {
  out[blockIdx.x * 2 + threadIdx.x / 32] = __reduce_add_sync(everyLane, in[threadIdx.x]);
}
// CHECK: reduced_in_two_warps: defect
__global__ void reduced_in_two_warps(const int *in, int *out) {
  out[blockIdx.x] = __reduce_add_sync(everyLane, in[threadIdx.x]);
}

// CHECK: broadcast_base: verified
__global__ void broadcast_base(int *out) {
  const int base = __shfl_sync(everyLane, blockIdx.x * 64 + threadIdx.x, 0);
  out[base + threadIdx.x % 32] = threadIdx.x;
}
// CHECK: broadcast_in_halves: defect
__global__ void broadcast_in_halves(int *out) {
  const int base = __shfl_sync(everyLane, blockIdx.x * 64 + threadIdx.x, 0, 16);
  out[base + threadIdx.x % 32] = threadIdx.x;
}
// Lane 0 has exited, so what the others read from it is undefined.
// CHECK: broadcast_from_exited: {{defect|unknown}}
__global__ void broadcast_from_exited(int *out) {
  if (threadIdx.x % 32 == 0) return;
  const int base = __shfl_sync(everyLane, blockIdx.x * 64 + threadIdx.x, 0);
  out[base + threadIdx.x % 32] = threadIdx.x;
}

template <int partner> __device__ void swap_in_halves(int *out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x + 1;
  __syncwarp(0xffffu << (threadIdx.x & 16));
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x ^ partner];
}
// CHECK: within_the_mask: verified
__global__ void within_the_mask(int *out) { swap_in_halves<8>(out); }
// CHECK: across_masks: defect
__global__ void across_masks(int *out) { swap_in_halves<16>(out); }

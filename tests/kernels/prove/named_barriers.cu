// Barriers for part of a block, in memory, and for the grid.
// RUN: %exits 1 %lockstep verify %s --block 128 --grid 2 | FileCheck %s

#include <cooperative_groups.h>
#include <cuda/barrier>

template <int partner> __device__ void swap(int *out, int id) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x + 1;
  asm volatile("bar.sync %0, 64;" ::"r"(id) : "memory");
  out[blockIdx.x * 128 + threadIdx.x] = tile[threadIdx.x ^ partner];
}
// CHECK: within_a_team: verified
__global__ void within_a_team(int *out) { swap<32>(out, 1 + threadIdx.x / 64); }
// CHECK: across_teams: defect
__global__ void across_teams(int *out) { swap<64>(out, 1 + threadIdx.x / 64); }
// Any two warps may meet there.
// CHECK: teams_share_an_id: {{defect|unknown}}
__global__ void teams_share_an_id(int *out) { swap<32>(out, 1); }

using Barrier = cuda::barrier<cuda::thread_scope_block>;
template <int expected, bool writesLate> __device__ void arriveThenWait(int *out) {
  __shared__ Barrier barrier;
  __shared__ int tile[128];
  if (threadIdx.x == 0) init(&barrier, expected);
  __syncthreads();
  if (!writesLate) tile[threadIdx.x] = threadIdx.x + 1;
  auto token = barrier.arrive();
  if (writesLate) tile[threadIdx.x] = threadIdx.x + 1;
  barrier.wait(std::move(token));
  out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
// CHECK: writes_then_arrives: verified
__global__ void writes_then_arrives(int *out) { arriveThenWait<128, false>(out); }
// CHECK: arrives_then_writes: defect
__global__ void arrives_then_writes(int *out) { arriveThenWait<128, true>(out); }
// CHECK: counts_too_few: {{defect|unknown}}
__global__ void counts_too_few(int *out) { arriveThenWait<64, false>(out); }

template <bool twice> __device__ void rotate(int *data, int rounds) {
  const auto grid = cooperative_groups::this_grid();
  const int i = blockIdx.x * 128 + threadIdx.x;
  for (int round = 0; round < rounds; ++round) {
    const int next = data[(i + 128) % 256];
    grid.sync();
    data[i] = next + 1;
    if (twice) grid.sync(); else __syncthreads();
  }
}
// CHECK: two_grid_barriers: verified
__global__ void two_grid_barriers(int *data, int rounds) { rotate<true>(data, rounds); }
// CHECK: one_grid_barrier: defect
__global__ void one_grid_barrier(int *data, int rounds) { rotate<false>(data, rounds); }
// CHECK: grid_barrier_in_one_block: defect
__global__ void grid_barrier_in_one_block() {
  if (blockIdx.x == 0) cooperative_groups::this_grid().sync();
}

template <bool sameBarrier> __device__ void copyThrough(const int *in, int *out) {
  __shared__ Barrier barriers[2];
  __shared__ int tile[128];
  if (threadIdx.x < 2) init(&barriers[threadIdx.x], 128);
  __syncthreads();
  cuda::memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], cuda::aligned_size_t<4>(4), barriers[0]);
  barriers[sameBarrier ? 0 : 1].arrive_and_wait();
  out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
// CHECK: waits_for_the_copy: verified
__global__ void waits_for_the_copy(const int *in, int *out) { copyThrough<true>(in, out); }
// CHECK: waits_at_another_barrier: defect
__global__ void waits_at_another_barrier(const int *in, int *out) { copyThrough<false>(in, out); }

template <bool everyBlock, int used> __device__ void setUpThenUse(int *out) {
  __shared__ Barrier barriers[2];
  __shared__ int tile[128];
  if (threadIdx.x + (everyBlock ? 0 : blockIdx.x) == 0) init(&barriers[0], 128);
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x + 1;
  barriers[used].arrive_and_wait();
  out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
// CHECK: set_up_in_every_block: verified
__global__ void set_up_in_every_block(int *out) { setUpThenUse<true, 0>(out); }
// CHECK: set_up_in_one_block: {{defect|unknown}}
__global__ void set_up_in_one_block(int *out) { setUpThenUse<false, 0>(out); }
// CHECK: sets_up_another: {{defect|unknown}}
__global__ void sets_up_another(int *out) { setUpThenUse<true, 1>(out); }

// CHECK: no_such_barrier: {{defect|unknown}}
__global__ void no_such_barrier(int *out) { swap<32>(out, 16 + threadIdx.x / 64); }
// CHECK: part_of_a_warp: {{defect|unknown}}
__global__ void part_of_a_warp() { asm volatile("bar.sync %0, 16;" ::"r"(1 + threadIdx.x / 16)); }

template <int threads> __device__ void wholeBlock(int *out) {
  __shared__ int tile[128];
  tile[threadIdx.x] = threadIdx.x + 1;
  asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory");
  out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}
// CHECK: counts_the_block: verified
__global__ void counts_the_block(int *out) { wholeBlock<128>(out); }
// CHECK: counts_half_the_block: {{defect|unknown}}
__global__ void counts_half_the_block(int *out) { wholeBlock<64>(out); }

// CHECK: overwrites_the_barrier: {{defect|unknown}}
__global__ void overwrites_the_barrier(int *out) {
  __shared__ Barrier barrier;
  __shared__ int tile[128];
  if (threadIdx.x == 0) init(&barrier, 128);
  __syncthreads();
  if (threadIdx.x == 0) *reinterpret_cast<long *>(&barrier) = 1;
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x + 1;
  barrier.arrive_and_wait();
  out[blockIdx.x * 128 + threadIdx.x] = tile[127 - threadIdx.x];
}

template <bool sameCell> __device__ void decideTogether(int *flags) {
  const auto grid = cooperative_groups::this_grid();
  if (threadIdx.x == 0) flags[blockIdx.x] = blockIdx.x;
  grid.sync();
  if (flags[sameCell ? 0 : blockIdx.x] != 0) grid.sync();
}
// CHECK: all_read_one_flag: verified
__global__ void all_read_one_flag(int *flags) { decideTogether<true>(flags); }
// CHECK: each_reads_its_flag: defect
__global__ void each_reads_its_flag(int *flags) { decideTogether<false>(flags); }

// CHECK: counter_is_cleared_between: {{defect|unknown}}
__global__ void counter_is_cleared_between(unsigned *counter, int *out) {
  const auto grid = cooperative_groups::this_grid();
  unsigned ticket = 0;
  for (unsigned turn = 0; turn < 2; ++turn) {
    if (blockIdx.x == turn) ticket = atomicAdd(counter, 1);
    grid.sync();
    if (grid.thread_rank() == 0) *counter = 0;
    grid.sync();
  }
  out[ticket] = blockIdx.x;
}

// The assertions are about values that the library computes. Each kernel ends in one that fails, so
// a defect there, and only there, shows that a run got through all the others.
// RUN: %exits 1 %lockstep verify %s --block 128 --grid 1 > %t
// RUN: FileCheck %s --implicit-check-not=error: < %t
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_scan.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
namespace cg = cooperative_groups;

__device__ void end() {
  __syncthreads();
  assert(threadIdx.x != 127);
}
// CHECK-COUNT-5: :[[#@LINE-2]]:3: error: {{.*}}[assertion]

__global__ void wide_tiles() {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  __shared__ int s[128];
  const int t = threadIdx.x;
  s[t] = t;
  tile.sync();
  assert(s[t ^ 33] == (t ^ 33));
  assert(cg::reduce(tile, t, cg::plus<int>()) == (t < 64 ? 2016 : 6112));
  assert(tile.shfl(t, 40) == (t & 64) + 40);
  assert(cg::inclusive_scan(tile, 1) == t % 64 + 1);
  end();
}

__global__ void matches() {
  const int t = threadIdx.x;
  int same;
  assert(__match_any_sync(~0U, t & 1) == 0x55555555U << (t & 1));
  assert(__match_all_sync(~0U, t / 32, &same) == ~0U && same);
  assert(__match_all_sync(~0U, t, &same) == 0 && !same);
  assert(__reduce_min_sync(~0U, 5 - t % 32) == -26);
  assert(__reduce_max_sync(~0U, 5U - t % 32) == ~0U);
  const auto third = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), t % 32 % 3);
  assert(third.shfl(t % 32, 2) == t % 32 % 3 + 6);
  end();
}

__global__ void scans() {
  using Scan = cub::BlockScan<int, 128>;
  __shared__ Scan::TempStorage storage;
  int sum;
  Scan(storage).ExclusiveSum(2, sum);
  assert(sum == 2 * threadIdx.x);
  end();
}

__global__ void tile_copy(const int *in) {
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  __shared__ int s[4][40];
  cg::memcpy_async(tile, s[threadIdx.x / 32], in, sizeof(s[0]));
  cg::wait(tile);
  assert(s[threadIdx.x / 32][39] == in[39]);
  end();
}

__global__ void halves(__nv_bfloat16 *total, __nv_fp8_e4m3 *narrow) {
  const float x = threadIdx.x % 8;
  const half2 h = __floats2half2_rn(x, 2) * __floats2half2_rn(3, -x);
  assert(__low2float(h) == 3 * x && __high2float(h) == -2 * x && h.y <= h.x);
  const __nv_bfloat162 b = __floats2bfloat162_rn(x, 257) - __floats2bfloat162_rn(1, 1);
  assert(__low2float(b) == x - 1 && __high2float(b) == 255 && b.x < b.y);
  atomicAdd(total, b.x);
  narrow[threadIdx.x] = __nv_fp8_e4m3(x);
  end();
}

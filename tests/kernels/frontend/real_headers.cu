// RUN: %dump-ir %s '--assume=N < n' | FileCheck %s --implicit-check-not=unsupported
#include <cooperative_groups.h>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda_fp16.h>

// CHECK-LABEL: kernel groups
// CHECK: barrier local global
__global__ void groups() { cooperative_groups::this_thread_block().sync(); }

// CHECK-LABEL: kernel halves
// CHECK: float-to-float nearest f16 $x
// CHECK: fadd f16
__global__ void halves(half *p, float x) { p[0] = p[1] + __float2half(x); }

// CHECK-LABEL: kernel flag
// CHECK-NOT: opaque
// CHECK: store device release @p, 1
__global__ void flag(int *p) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(*p).store(1, cuda::memory_order_release);
}

// CHECK-LABEL: kernel scan<64>
// CHECK: slt i1 64, $n
// CHECK-NEXT: require
// CHECK: warp shuffle-up
template <int N> __global__ void scan(int *p, int n) {
  using Scan = cub::BlockScan<int, N, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).InclusiveSum(n, p[threadIdx.x]);
}
template __global__ void scan<64>(int *, int);

struct Guard {
  __device__ ~Guard() { __threadfence(); }
};
__managed__ int total;

// CHECK-LABEL: kernel destructor
// CHECK: object @total: global variable
// CHECK: fence
__global__ void destructor(int *p) {
  for (int i = 0; i < 4; ++i) {
    Guard guard;
    if (p[i])
      break;
    total = i;
  }
}

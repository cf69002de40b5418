// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=unsupported --implicit-check-not=opaque
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

__device__ void meet(const cg::thread_group &group) { group.sync(); }

// CHECK-LABEL: kernel kinds{{$}}
// CHECK: assuming the launch is cooperative
// CHECK-NOT: branch
// CHECK: {{^}}  barrier local
// CHECK-NOT: branch
// CHECK: warp sync
// CHECK-NOT: branch
// CHECK: grid-barrier
// CHECK-NOT: branch
__global__ void kinds() {
  meet(cg::this_thread_block());
  meet(cg::tiled_partition(cg::this_thread_block(), 8));
  cg::this_grid().sync();
}

// CHECK-LABEL: kernel tile{{$}}
// CHECK: warp reduce-add i32 -1, $n
// CHECK: warp shuffle-xor
// CHECK: warp shuffle-up
__global__ void tile(float *p, int n) {
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  p[0] = cg::reduce(warp, n, cg::plus<int>());
  p[1] = cg::reduce(warp, p[2], cg::greater<float>());
  p[3] = cg::inclusive_scan(warp, n);
}

// CHECK-LABEL: kernel coalesced{{$}}
// CHECK: warp active-mask
// CHECK: warp match
// CHECK: warp shuffle-index
__global__ void coalesced(int *p, int n) {
  const cg::coalesced_group group = cg::labeled_partition(cg::coalesced_threads(), n);
  *p = group.shfl_down(n, 1);
}

// CHECK-LABEL: kernel wide{{$}}
// CHECK: named-barrier sync {{.*}}, 128
// CHECK: store group relaxed
__global__ void wide(int *p, int n) {
  const auto tile = cg::tiled_partition<128>(cg::this_thread_block());
  tile.sync();
  *p = cg::reduce(tile, n, cg::plus<int>());
}

// CHECK-LABEL: kernel copy{{$}}
// CHECK: thread-copy [4]
// CHECK: await-copies 1
// CHECK-NEXT: barrier
__global__ void copy(const int *in) {
  __shared__ int s[100];
  cg::memcpy_async(cg::this_thread_block(), s, in, sizeof(s));
  cg::wait(cg::this_thread_block());
}

// A block's `sync()` is a `barrier.sync`, for which threads may wait at different places. Barriers
// are told apart by their numbers alone.
// RUN: %exits 1 %lockstep verify %s --block 128 --grid 1 | FileCheck %s

#include <cooperative_groups.h>

#define SPLIT(name, first, second)                                                                 \
  __global__ void name(int *out) {                                                                 \
    __shared__ int value;                                                                          \
    const auto block = cooperative_groups::this_thread_block();                                    \
    if (threadIdx.x == 0) {                                                                        \
      value = 7;                                                                                   \
      first;                                                                                       \
    } else {                                                                                       \
      second;                                                                                      \
      out[threadIdx.x] = value;                                                                    \
    }                                                                                              \
  }
#define COUNT(form)                                                                                \
  int count;                                                                                       \
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 5; " form ".popc.u32 %0, 0, p; }"              \
               : "=r"(count)                                                                       \
               : "r"(threadIdx.x)                                                                  \
               : "memory");                                                                        \
  assert(count == 5)

// CHECK-LABEL: twoPlaces: unknown
SPLIT(twoPlaces, block.sync(), block.sync())
// CHECK-LABEL: mixed: defect
// CHECK: [divergence]
SPLIT(mixed, block.sync(), __syncthreads())
// CHECK-LABEL: writesLate: defect
// CHECK: [race]
SPLIT(writesLate, (block.sync(), value = 8), block.sync())
// CHECK-LABEL: counts: unknown
SPLIT(counts, COUNT("barrier.red"), COUNT("barrier.red"))
// CHECK-LABEL: countsAligned: defect
// CHECK: [divergence]
SPLIT(countsAligned, COUNT("bar.red"), COUNT("bar.red"))

// CHECK-LABEL: onePlace: verified
__global__ void onePlace(int *out) {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = 7;
  cooperative_groups::this_thread_block().sync();
  out[threadIdx.x] = value;
}

// Each half of the block has a barrier, and then the whole block has one.
#define HALVES(name, whole)                                                                        \
  __global__ void name() {                                                                         \
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");                       \
    asm volatile("bar.sync " #whole ";" ::: "memory");                                             \
  }
// CHECK-LABEL: ownNumber: verified
HALVES(ownNumber, 3)
// CHECK-LABEL: takenNumber: {{defect|unknown}}
HALVES(takenNumber, 2)

// Threads may wait for one `barrier.sync` at different places, but not for one `bar.sync`.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

#define SPLIT(name, first, second)                                                                 \
  __global__ void name(int *out) {                                                                 \
    __shared__ int value;                                                                          \
    if (threadIdx.x == 0) {                                                                        \
      value = 7;                                                                                   \
      asm volatile(first ::: "memory");                                                            \
    } else {                                                                                       \
      asm volatile(second ::: "memory");                                                           \
      out[threadIdx.x] = value;                                                                    \
    }                                                                                              \
  }

// CHECK-LABEL: oneBarrier: unknown
SPLIT(oneBarrier, "barrier.sync 1;", "barrier.sync 1;")
// CHECK-LABEL: twoBarriers: defect
// CHECK: [divergence]
SPLIT(twoBarriers, "barrier.sync 0;", "barrier.sync 1;")
// CHECK-LABEL: aligned: defect
// CHECK: [divergence]
SPLIT(aligned, "bar.sync 1;", "barrier.sync.aligned 1;")

// CHECK-LABEL: onePlace: verified
__global__ void onePlace(int *out) {
  __shared__ int value;
  if (threadIdx.x == 0)
    value = 7;
  asm volatile("barrier.sync 1;" ::: "memory");
  out[threadIdx.x] = value;
}

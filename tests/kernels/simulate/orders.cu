// Races that show only if threads make their atomics one at a time.
// RUN: rm -rf %t
// RUN: %exits 1 %lockstep verify %s --block 4 --grid 1 --save-witness %t | FileCheck %s
// RUN: cat %t/* | FileCheck %s --check-prefix=FILE
// FILE: sim_order: {{[1-9]}}

// CHECK: unlocks_without_fence: defect
// CHECK: replay:
__global__ void unlocks_without_fence(int *sum) {
  __shared__ int lock;
  if (threadIdx.x == 0)
    lock = 0;
  __syncthreads();
  if (atomicExch(&lock, 1) == 0) {
    __threadfence_block();
    *sum += threadIdx.x + 1;
    atomicExch(&lock, 0);
  }
}

// CHECK: unlocks_after_fence: verified
__global__ void unlocks_after_fence(int *sum) {
  __shared__ int lock;
  if (threadIdx.x == 0)
    lock = 0;
  __syncthreads();
  if (atomicExch(&lock, 1) == 0) {
    __threadfence_block();
    *sum += threadIdx.x + 1;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
}

// Only one thread draws the last ticket of a shared counter, if that starts at zero.
// RUN: %exits 1 %lockstep verify %s --block 4 --grid 2 | FileCheck %s

template <int start> __device__ void drawLast(int *out) {
  __shared__ unsigned count;
  if (start >= 0 && threadIdx.x == 0)
    count = start;
  __syncthreads();
  __threadfence_block();
  if (atomicAdd(&count, 1) >= blockDim.x - 1)
    out[blockIdx.x] = threadIdx.x;
}

// CHECK-LABEL: cleared: verified
__global__ void cleared(int *out) { drawLast<0>(out); }
// CHECK-LABEL: startsLate: defect
__global__ void startsLate(int *out) { drawLast<2>(out); }
// CHECK-LABEL: neverCleared: {{defect|unknown}}
__global__ void neverCleared(int *out) { drawLast<-1>(out); }

// A run that has left an array is evidence only if what lies there cannot have steered it.
// RUN: %exits 1 %lockstep verify %s --block 4 --grid 1 --checks race | FileCheck %s

// CHECK: steered_by_overrun: unknown
// CHECK: a run went out of bounds first
__global__ void steered_by_overrun(int *out) {
  __shared__ int to[4];
  to[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[to[threadIdx.x + 2] & 1] = threadIdx.x;
}

// CHECK: races_anyway: defect
__global__ void races_anyway(int *out) {
  __shared__ int row[4];
  row[threadIdx.x] = 100 + threadIdx.x;
  row[threadIdx.x + 1]++;
}

// CHECK: uninitialised_index: defect
// CHECK: what the kernel reads uninitialised = arbitrary
__global__ void uninitialised_index(int *out) {
  __shared__ int to[4];
  out[to[threadIdx.x] & 1] = threadIdx.x;
}

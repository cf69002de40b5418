// A launch that is flattened to one index is limited as a whole, and not in each dimension.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

// CHECK: rows: verified for blockDim.x * gridDim.x * gridDim.y <= 214748364{{[78]}}{{$}}
__global__ void rows(int *out, int n) {
  int i = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i;
}

// CHECK: overlappingRows: defect
__global__ void overlappingRows(int *out, int n) {
  int i = (blockIdx.x + blockIdx.y * (gridDim.x - 1)) * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] += 1;
}

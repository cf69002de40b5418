// Proofs for every launch, and the condition that a kernel takes for granted.
// RUN: %exits 1 %lockstep verify %s  | FileCheck %s

// CHECK: grid_stride: verified
__global__ void grid_stride(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) out[i] += 1;
}
// CHECK: block_stride: defect
__global__ void block_stride(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x) out[i] += 1;
}
// CHECK: fixed_tile: unknown (needs-precondition)
// CHECK-NEXT: proved if: blockDim.x <= 128
__global__ void fixed_tile(float *out) {
  __shared__ float tile[128];
  tile[threadIdx.x] = out[blockIdx.x * blockDim.x + threadIdx.x];
}
// CHECK: pitched: unknown (needs-precondition)
// CHECK-NEXT: proved if: pitch >= width
__global__ void pitched(float *out, int width, int pitch) {
  for (int x = threadIdx.x; x < width; x += blockDim.x) out[blockIdx.x * pitch + x] += 1;
}
// One thread would be safe, but that is no launch to excuse a race by.
// CHECK: no_barrier: defect
__global__ void no_barrier(float *out) {
  __shared__ float tile[1025];
  tile[threadIdx.x] = threadIdx.x + 1;
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[threadIdx.x + 1];
}

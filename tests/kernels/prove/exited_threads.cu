// In CUDA a thread that has exited no longer counts, and no later barrier orders it.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

// CHECK: leaves_first: verified
__global__ void leaves_first(int *s, int *out, int n) {
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = 1000;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x + 1];
}
// CHECK: writes_then_leaves: defect
// CHECK-NEXT: race {{.*}}: a thread exits before the barrier at line 16
__global__ void writes_then_leaves(int *s, int *out, int n) {
  s[threadIdx.x] = 1000;
  if (threadIdx.x >= n) return;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x + 1];
}
// CHECK: waits_elsewhere: defect
// CHECK-NEXT: divergence
__global__ void waits_elsewhere(int n) {
  if (threadIdx.x < n) __syncthreads();
  __syncthreads();
}
// CHECK: whole_warp: verified
__global__ void whole_warp(int *out) {
  int v = 0;
  if (threadIdx.x < 32) v = __shfl_xor_sync(~0u, threadIdx.x, 1);
  __syncthreads();
  out[threadIdx.x] = v;
}
// CHECK: half_warp: defect
__global__ void half_warp(int *out) {
  int v = 0;
  if (threadIdx.x < 16) v = __shfl_xor_sync(~0u, threadIdx.x, 1);
  __syncthreads();
  out[threadIdx.x] = v;
}
// CHECK: within_warp: verified
__global__ void within_warp(int *s, int *out) {
  s[threadIdx.x] = 1000;
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 31];
}
// CHECK: across_warps: defect
__global__ void across_warps(int *s, int *out) {
  s[threadIdx.x] = 1000;
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 32];
}

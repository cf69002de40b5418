// A pointer into the middle of a buffer excuses a negative index, but not one that wraps.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

// CHECK: negative: verified
__global__ void negative(const int *in, int *out) { out[threadIdx.x] = in[(int)threadIdx.x - 1]; }
// CHECK: wraps: defect
__global__ void wraps(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x - 1]; }
// CHECK: negative_then_wraps: defect
// CHECK-NEXT: read of in[4294967294]
__global__ void negative_then_wraps(const int *in, int *out) {
  const int before = in[(int)threadIdx.x - 1];
  out[threadIdx.x] = before + in[threadIdx.x - 2];
}
// CHECK: dynamic: defect
__global__ void dynamic(int *out) {
  extern __shared__ int s[];
  out[threadIdx.x] = s[threadIdx.x - 1];
}
// CHECK: dynamic_guarded: verified
__global__ void dynamic_guarded(int *out) {
  extern __shared__ int s[];
  out[threadIdx.x] = threadIdx.x > 0 ? s[threadIdx.x - 1] : 0;
}

// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s
#include <cuda/pipeline>

enum Fault { none, no_wait, no_commit, early_wait };

template <Fault fault> __global__ void staged(const float *in, float *out, int n) {
  __shared__ float s[2][64];
  auto pipeline = cuda::make_pipeline();
  const int t = threadIdx.x;
  const auto fetch = [&](int i) {
    pipeline.producer_acquire();
    cuda::memcpy_async(&s[i & 1][t], in + 64 * i + t, sizeof(float), pipeline);
    if (fault != no_commit)
      pipeline.producer_commit();
  };
  if (fault == early_wait)
    pipeline.consumer_wait();
  fetch(0);
  for (int i = 0; i < n; ++i) {
    fetch(i + 1);
    if (fault != no_wait)
      pipeline.consumer_wait();
    __syncthreads();
    out[t] += s[i & 1][63 - t];
    __syncthreads();
    pipeline.consumer_release();
  }
}

// CHECK: staged<none>: verified
template __global__ void staged<none>(const float *, float *, int);
// CHECK: staged<no_wait>: defect
// CHECK: the copy has not been waited for
template __global__ void staged<no_wait>(const float *, float *, int);
// CHECK: staged<no_commit>: defect
// CHECK: the copy has not been waited for
template __global__ void staged<no_commit>(const float *, float *, int);
// CHECK: staged<early_wait>: unknown (unsupported)
// CHECK: a pipeline whose waits do not follow its commits
template __global__ void staged<early_wait>(const float *, float *, int);

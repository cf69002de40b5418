// NVRTC gets the device code of a file that was written for nvcc.
// RUN: %lockstep compile %s --device nvrtc --kernel 'scale<uint32_t>' -O3 | FileCheck %s
// RUN: %exits 1 %lockstep compile %s --device nvrtc -DCALLS_HOST | FileCheck %s --check-prefix CALL

// CHECK: remark: NVRTC does not take this file as it is
// CHECK: remark: these headers were taken to be the host's, and left out: host_only_library.h
// CHECK: = kernel scale<unsigned int>: {{.*}} 64 B shared

#include "Inputs/common.h"
#include <cuda_fp16.h>
#include <limits>
#include <vector>

struct Timer {
  std::vector<float> laps;
};

float onHost() { return 1; }

template <class T>
__global__ void scale(T *data) {
  __shared__ T tile[square(4)];
  tile[threadIdx.x] = clamp(__half2float(data[0])) + std::numeric_limits<T>::max();
  __syncthreads();
  data[1] = tile[blockIdx.x] + std::is_integral<T>::value;
}

#ifdef CALLS_HOST
// CALL: host_code.cu:[[@LINE+1]]:44: error: identifier "onHost" is undefined
__global__ void wrong(float *out) { *out = onHost(); }
#endif

int main() {
  scale<<<1, 16>>>(static_cast<int *>(nullptr));
  check(cudaDeviceSynchronize());
}

// `__ldg` and its like need not see what the kernel has written, whatever orders the two.
// RUN: %exits 3 %lockstep verify %s --block 64 --grid 2 | FileCheck %s

#include <cooperative_groups.h>
#include <cuda_fp16.h>

__device__ unsigned rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

// CHECK-LABEL: inPlace: verified
__global__ void inPlace(float4 *data, int n) {
  for (int i = rank(); i < n; i += 128) {
    float4 value = __ldg(data + i);
    __syncwarp(__activemask());
    value.x += 1;
    data[i] = value;
  }
}

// CHECK-LABEL: readsFirst: verified
__global__ void readsFirst(int *data) {
  const int value = __ldg(data + (rank() ^ 1));
  __syncthreads();
  data[rank()] = value;
}

#define EXCHANGE(name, T, wait, read)                                                              \
  __global__ void name(T *data, T *out) {                                                          \
    data[rank()] = out[rank()];                                                                    \
    wait;                                                                                          \
    out[rank()] = read;                                                                            \
  }
// CHECK-LABEL: coherent: verified
EXCHANGE(coherent, int, __syncthreads(), __ldcg(data + (rank() ^ 1)))
// CHECK-LABEL: elsewhere: verified
EXCHANGE(elsewhere, int, __syncthreads(), __ldg(data + 128 + rank()))
// CHECK-LABEL: pastBarrier: unknown (unsupported)
// CHECK: data may be read after the kernel has written it
EXCHANGE(pastBarrier, int, __syncthreads(), __ldg(data + (rank() ^ 1)))
// CHECK-LABEL: pastGrid: unknown (unsupported)
EXCHANGE(pastGrid, int2, cooperative_groups::this_grid().sync(), __ldg(data + (rank() ^ 64)))
// CHECK-LABEL: ownCell: unknown (unsupported)
EXCHANGE(ownCell, half, , __ldg(data + rank()))

// CHECK-LABEL: nextIteration: unknown (unsupported)
__global__ void nextIteration(int *data, int steps) {
  for (int i = 0; i < steps; ++i) {
    const int value = __ldg(data + (rank() ^ 1));
    __syncthreads();
    data[rank()] = value + 1;
    __syncthreads();
  }
}

// CHECK-LABEL: surfaceInPlace: verified
__global__ void surfaceInPlace(cudaSurfaceObject_t image) {
  surf1Dwrite(surf1Dread<int>(image, rank() * 4) + 1, image, rank() * 4);
}
// CHECK-LABEL: surfaceBack: unknown (unsupported)
__global__ void surfaceBack(cudaSurfaceObject_t image, int *out) {
  surf1Dwrite(7, image, rank() * 4);
  __syncthreads();
  out[rank()] = surf1Dread<int>(image, (rank() ^ 1) * 4);
}

// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

struct Scale { mutable int factor; };
__device__ const Scale scale = {1};

// CHECK: reads: defect
__global__ void reads(int *out) { out[threadIdx.x * scale.factor] = threadIdx.x; }

// CHECK: writes: verified
__global__ void writes() { if (threadIdx.x == 0) scale.factor = 0; }

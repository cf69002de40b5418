// What is not modelled is never skipped.
// RUN: %exits 3 %lockstep verify %s --block 32 --grid 1 | FileCheck %s

extern __device__ void elsewhere(int *);
// CHECK: external_call: unknown (unsupported)
// CHECK-NEXT: elsewhere
__global__ void external_call(int *out) { elsewhere(out); }
// CHECK: never_called: verified
__global__ void never_called(int *out) { if (threadIdx.x > 32) elsewhere(out); }
// CHECK: pointer_from_memory: unknown (unsupported)
__global__ void pointer_from_memory(int **rows) { rows[threadIdx.x][0] = threadIdx.x; }
// CHECK: invented_index: unknown
__global__ void invented_index(int *out) { out[clock()] = threadIdx.x; }

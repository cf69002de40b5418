// A fast function need not give what the precise one does.
// RUN: %exits 3 %lockstep verify %s --block 8 --grid 1 | FileCheck %s

// CHECK: bothFast: verified
__global__ void bothFast(float *out, float x) { *out = threadIdx.x & 1 ? __expf(x) : __expf(x); }
// CHECK: oneFast: unknown
__global__ void oneFast(float *out, float x) { *out = threadIdx.x & 1 ? __expf(x) : expf(x); }

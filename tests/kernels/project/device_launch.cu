// RUN: %exits 3 %lockstep verify %s --block 32 --grid 1 | FileCheck %s
// CHECK: child: verified
// CHECK: parent: unknown (unsupported)
// CHECK: a kernel launch from the device
__global__ void child(int *out) { out[threadIdx.x] = 1; }
__global__ void parent(int *out) { child<<<1, 32>>>(out); }

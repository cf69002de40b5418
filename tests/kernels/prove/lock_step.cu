// With --warp-sync, only one instruction can race within a warp.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 --warp-sync=32 | FileCheck %s

// CHECK: within_warp: verified
__global__ void within_warp(int *s) { s[threadIdx.x] += s[threadIdx.x ^ 1]; }
// CHECK: across_warps: defect
__global__ void across_warps(int *s) { s[threadIdx.x] += s[threadIdx.x ^ 32]; }
// CHECK: one_instruction: defect
__global__ void one_instruction(int *s) { s[threadIdx.x / 2] = threadIdx.x; }
// A lane sees what another has just written, so memory does not stand still between barriers.
// CHECK: sees_neighbour: defect
__global__ void sees_neighbour(int *s, int *out) {
  s[threadIdx.x] = threadIdx.x;
  if (threadIdx.x == 0) s[1] = 32;
  out[s[threadIdx.x]] = threadIdx.x;
}

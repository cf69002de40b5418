// The host may change a variable that is const only to the kernel.
// RUN: %exits 1 %lockstep verify %s --block 2 --grid 1 | FileCheck %s

__constant__ const int fixedStep = 1;
__constant__ const volatile int changingStep = 1;
__device__ const volatile int changingSteps[2] = {1, 1};

// CHECK: fixed: verified
__global__ void fixed(int *out) { out[threadIdx.x * *&fixedStep] = threadIdx.x; }
// CHECK: changing: defect
__global__ void changing(int *out) { out[threadIdx.x * changingStep] = threadIdx.x; }
// CHECK: changing_table: defect
__global__ void changing_table(int *out) { out[threadIdx.x * changingSteps[1]] = threadIdx.x; }

void halt() {
  const int zeros[2] = {};
  cudaMemcpyToSymbol((const void *)&changingStep, zeros, sizeof(int));
  cudaMemcpyToSymbol((const void *)changingSteps, zeros, sizeof zeros);
}

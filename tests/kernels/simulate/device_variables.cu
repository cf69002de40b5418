// RUN: %exits 1 %lockstep verify %s --block 4 --grid 2 | FileCheck %s

__device__ int pending = -1, raised = 1;
__device__ int order[4] = {3, 1, 0, 2}, setByHost[4] = {3, 1, 0, 2}, setByKernel[4] = {3, 1, 0, 2};

void upload(const int *entries) { cudaMemcpyToSymbol(setByHost, entries, sizeof setByHost); }

// CHECK-LABEL: by_table: verified
// CHECK: assumes: order, which the host code never names, starts with its initial value
__global__ void by_table(int *out) { out[blockIdx.x * 4 + order[threadIdx.x]] = threadIdx.x; }

// CHECK-LABEL: by_the_hosts_table: defect
__global__ void by_the_hosts_table(int *out) {
  out[blockIdx.x * 4 + setByHost[threadIdx.x]] = threadIdx.x;
}

// CHECK-LABEL: by_a_kernels_table: defect
__global__ void by_a_kernels_table(int *out) {
  out[blockIdx.x * 4 + setByKernel[threadIdx.x]] = threadIdx.x;
}

__global__ void clear() { setByKernel[threadIdx.x] = 0; }

template <int idle> __device__ void pass(int *flag, int *data) {
  if (threadIdx.x != 0)
    return;
  if (blockIdx.x == 1) {
    data[0] = 42;
    __threadfence();
    atomicExch(flag, 7);
  } else {
    while (atomicAdd(flag, 0) == idle)
      ;
    __threadfence();
    data[1] = data[0];
  }
}

// Correct, though not if the flag started at zero.
// CHECK-LABEL: waits_for_a_change: {{verified|unknown}}
__global__ void waits_for_a_change(int *data) { pass<-1>(&pending, data); }

// CHECK-LABEL: starts_raised: defect
__global__ void starts_raised(int *data) { pass<0>(&raised, data); }

// RUN: %exits 1 %lockstep verify %s --gpuverify --blockDim=256 --gridDim=1 | FileCheck %s

using namespace cooperative_groups;

// CHECK: block_barrier: verified
__global__ void block_barrier(int *p) {
  const int next = p[threadIdx.x + 1];
  synchronize(this_thread_block());
  p[threadIdx.x] = next;
}

// CHECK: grid_barrier: {{verified|unknown}}
// CHECK-NOT: error
__global__ void grid_barrier() { this_grid().sync(); }

int counts[256];
// CHECK: host_variable: verified
__global__ void host_variable() { counts[threadIdx.x] = threadIdx.x; }

// CHECK: shared_generator: defect
__global__ void shared_generator(curandState *state, float *p) { p[threadIdx.x] = curand_uniform(state); }

// CHECK: seeded_apart: defect
__global__ void seeded_apart(curandState *state) { curand_init(1, threadIdx.x, 0, state); }

// CHECK: block_generator: verified
__global__ void block_generator(curandStateMtgp32_t *state, int *p) { p[threadIdx.x] = curand(state); }

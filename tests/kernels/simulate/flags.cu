// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 | FileCheck %s

__device__ bool isProducer() { return blockIdx.x == 1 && threadIdx.x == 0; }
__device__ bool isConsumer() { return blockIdx.x == 0 && threadIdx.x == 0; }
__device__ void await(int *flag) {
  while (atomicAdd(flag, 0) == 0)
    ;
}

// CHECK-LABEL: fenced: verified
// CHECK: assumes: flag[0] is 0 when the kernel starts
__global__ void fenced(int *data, int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = *data;
  }
}

// CHECK-LABEL: through_leaders: verified
__global__ void through_leaders(int *data, int *flags) {
  if (blockIdx.x > 0 && threadIdx.x == 0) {
    await(&flags[blockIdx.x - 1]);
    __threadfence();
  }
  __syncthreads();
  const int i = blockIdx.x * 64 + threadIdx.x;
  data[i] = blockIdx.x > 0 ? data[i - 64] + 1 : 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
  }
}

// CHECK-LABEL: in_shared_memory: verified
__global__ void in_shared_memory(int *out) {
  __shared__ int data, flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    data = 42;
    __threadfence_block();
    atomicExch_block(&flag, 1);
  } else if (threadIdx.x == 1) {
    await(&flag);
    __threadfence_block();
    out[blockIdx.x] = data;
  }
}

// CHECK-LABEL: never_cleared: {{defect|unknown}}
__global__ void never_cleared(int *out) {
  __shared__ int data, flag;
  __syncthreads();
  if (threadIdx.x == 32) {
    data = 42;
    __threadfence_block();
    atomicExch_block(&flag, 1);
  } else if (threadIdx.x == 1) {
    await(&flag);
    __threadfence_block();
    out[blockIdx.x] = data;
  }
}

// CHECK-LABEL: no_fence: defect
// CHECK: race on data[0]: the hand-off lacks a fence
// CHECK: flag[*] = 0
// CHECK: help: put __threadfence() after the access at line [[@LINE+3]] and before the atomic at line [[@LINE+4]]
__global__ void no_fence(int *data, int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = *data;
  }
}

// CHECK-LABEL: no_fence_after_waiting: defect
// CHECK: help: put __threadfence() after the atomic at line 6 and before the access at line [[@LINE+8]]
__global__ void no_fence_after_waiting(int *data, int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    *out = *data;
  }
}

// CHECK-LABEL: written_again_after_the_fence: defect
// CHECK: the hand-off lacks a fence
__global__ void written_again_after_the_fence(int *data, int *flag) {
  if (isProducer()) {
    *data = 42;
    __threadfence();
    *data = 42;
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *data = 7;
  }
}

// CHECK-LABEL: narrow_fence: defect
// CHECK: the scope of the hand-off is too narrow
// CHECK: help: the fence at line [[@LINE+4]] does not reach the other group: use __threadfence()
__global__ void narrow_fence(int *data, int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    __threadfence_block();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = *data;
  }
}

// CHECK-LABEL: second_setter: defect
__global__ void second_setter(int *data, int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = *data;
  } else if (blockIdx.x == 0 && threadIdx.x == 1) {
    atomicExch(flag, 2);
  }
}

// CHECK-LABEL: every_producer_sets_it: defect
__global__ void every_producer_sets_it(int *data, int *flag, int *out) {
  if (blockIdx.x == 1) {
    data[threadIdx.x] = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = data[63];
  }
}

// CHECK-LABEL: other_flag: defect
__global__ void other_flag(int *data, int *flags, int *out) {
  if (threadIdx.x != 0)
    return;
  if (blockIdx.x > 0) {
    data[blockIdx.x] = 42;
    __threadfence();
    atomicExch(&flags[blockIdx.x], 1);
  } else {
    await(&flags[1]);
    __threadfence();
    *out = data[2];
  }
}

// What is handed over is not what the memory held at the start.
// CHECK-LABEL: handed_value: defect
// CHECK: assertion fails
__global__ void handed_value(int *data, int *flag) {
  __requires(data[0] == 0);
  if (isProducer()) {
    *data = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    __assert(*data == 0);
  }
}

// CHECK-LABEL: starts_raised: defect
__global__ void starts_raised(int *data, int *flag, int *out) {
  __requires(flag[0] == 1);
  if (isProducer()) {
    *data = 42;
    __threadfence();
    atomicExch(flag, 1);
  } else if (isConsumer()) {
    await(flag);
    __threadfence();
    *out = *data;
  }
}

// CHECK-LABEL: volatile_flag: defect
// CHECK: race on flag[0]: the flag is not atomic
__global__ void volatile_flag(int *data, volatile int *flag, int *out) {
  if (isProducer()) {
    *data = 42;
    __threadfence();
    *flag = 1;
  } else if (isConsumer()) {
    while (*flag != 1)
      ;
    __threadfence();
    *out = *data;
  }
}

// RUN: %exits 1 %lockstep verify %s --block 64 --grid 6 | FileCheck %s
// RUN: %exits 0 %lockstep verify %s --kernel correct | FileCheck %s --check-prefix=OPEN
// OPEN: correct: verified

__device__ unsigned count;

enum Fault { None, NoFence, LateFence, NarrowFence, EarlyTicket, TwoTickets };

template <Fault fault> __device__ void reduce(float *partial, float *total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 100;
    if (fault == NarrowFence)
      __threadfence_block();
    else if (fault != NoFence && fault != LateFence)
      __threadfence();
    if (fault == TwoTickets)
      atomicInc(&count, gridDim.x);
    const unsigned ticket = atomicInc(&count, gridDim.x);
    if (fault == LateFence)
      __threadfence();
    isLast = ticket == gridDim.x - (fault == EarlyTicket ? 2 : 1);
  }
  __syncthreads();
  if (!isLast)
    return;
  float sum = 0;
  for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
    sum += partial[i];
  total[threadIdx.x] = sum;
  if (threadIdx.x == 0)
    count = 0;
}

// CHECK-LABEL: correct: verified
// CHECK: assumes: count, which the host code never names, starts with its initial value at every launch
__global__ void correct(float *partial, float *total) { reduce<None>(partial, total); }

// CHECK-LABEL: no_fence: defect
// CHECK: race on partial[{{.*}}]: the hand-off lacks a fence
__global__ void no_fence(float *partial, float *total) { reduce<NoFence>(partial, total); }

// CHECK-LABEL: late_fence: defect
// CHECK: the hand-off lacks a fence
__global__ void late_fence(float *partial, float *total) { reduce<LateFence>(partial, total); }

// CHECK-LABEL: narrow_fence: defect
// CHECK: the scope of the hand-off is too narrow
__global__ void narrow_fence(float *partial, float *total) { reduce<NarrowFence>(partial, total); }

// CHECK-LABEL: early_ticket: defect
__global__ void early_ticket(float *partial, float *total) { reduce<EarlyTicket>(partial, total); }

// CHECK-LABEL: two_tickets: defect
__global__ void two_tickets(float *partial, float *total) { reduce<TwoTickets>(partial, total); }

template <bool meets> __device__ void reduceRows(float *partial, float *total) {
  __shared__ unsigned ticket;
  partial[blockIdx.x * 64 + threadIdx.x] = 1000;
  __threadfence();
  if (meets)
    __syncthreads();
  if (threadIdx.x == 0)
    ticket = atomicAdd(&count, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1)
    for (unsigned row = 0; row < gridDim.x; ++row)
      total[threadIdx.x] += partial[row * 64 + threadIdx.x];
}

// CHECK-LABEL: all_write: verified
__global__ void all_write(float *partial, float *total) { reduceRows<true>(partial, total); }

// CHECK-LABEL: leader_does_not_wait: defect
__global__ void leader_does_not_wait(float *partial, float *total) {
  reduceRows<false>(partial, total);
}

template <unsigned missing> __device__ void meet(int *data, int *out) {
  const unsigned i = blockIdx.x * 64 + threadIdx.x;
  data[i] = 1000;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(&count, 1);
    while (atomicAdd(&count, 0) < gridDim.x - missing)
      ;
    __threadfence();
  }
  __syncthreads();
  out[i] = data[gridDim.x * 64 - 1 - i];
}

// CHECK-LABEL: all_meet: verified
__global__ void all_meet(int *data, int *out) { meet<0>(data, out); }

// CHECK-LABEL: one_is_not_awaited: defect
__global__ void one_is_not_awaited(int *data, int *out) { meet<1>(data, out); }

// CHECK-LABEL: every_thread_draws: verified
__global__ void every_thread_draws(int *data, int *out) {
  data[blockIdx.x * 64 + threadIdx.x] = 1000;
  __threadfence();
  if (atomicAdd(&count, 1) == gridDim.x * 64 - 1)
    *out = data[0] + data[70];
}

// CHECK-LABEL: threads_counted_as_groups: defect
__global__ void threads_counted_as_groups(int *data, int *out) {
  data[blockIdx.x * 64 + threadIdx.x] = 1000;
  __threadfence();
  if (atomicAdd(&count, 1) == gridDim.x - 1)
    *out = data[0] + data[70];
}

// A witness must not start the counter in the middle.
// CHECK-LABEL: only_resets: {{verified|unknown}}
__global__ void only_resets(unsigned *arrived) {
  if (threadIdx.x == 0 && atomicAdd(arrived, 1) == gridDim.x - 1)
    *arrived = 0;
}

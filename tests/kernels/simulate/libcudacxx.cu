// RUN: %exits 1 %lockstep verify %s --block 32 --grid 2 | FileCheck %s
#include <cuda/atomic>

using namespace cuda;

template <thread_scope scope, memory_order store, memory_order load>
__device__ void pass(int *data, int *flag) {
  atomic_ref<int, scope> ready(*flag);
  if (threadIdx.x != 0)
    return;
  if (blockIdx.x == 1) {
    data[0] = 42;
    ready.store(1, store);
  } else {
    while (ready.load(load) == 0)
      ;
    data[1] = data[0];
  }
}

// CHECK-LABEL: ordered: verified
__global__ void ordered(int *data, int *flag) {
  pass<thread_scope_device, memory_order_release, memory_order_acquire>(data, flag);
}

// CHECK-LABEL: sequential: verified
__global__ void sequential(int *data, int *flag) {
  pass<thread_scope_system, memory_order_seq_cst, memory_order_seq_cst>(data, flag);
}

// CHECK-LABEL: relaxed: defect
// CHECK: the hand-off lacks a fence
__global__ void relaxed(int *data, int *flag) {
  pass<thread_scope_device, memory_order_relaxed, memory_order_acquire>(data, flag);
}

// CHECK-LABEL: narrow: defect
// CHECK: too narrow
__global__ void narrow(int *data, int *flag) {
  pass<thread_scope_block, memory_order_release, memory_order_acquire>(data, flag);
}

template <memory_order order> __device__ void finish(int *partial, unsigned *count) {
  if (threadIdx.x != 0)
    return;
  partial[blockIdx.x] = 100;
  if (atomic_ref<unsigned, thread_scope_device>(*count).fetch_add(1, order) == gridDim.x - 1)
    partial[2] = partial[0] + partial[1];
}

// CHECK-LABEL: last_acquires: verified
__global__ void last_acquires(int *partial, unsigned *count) {
  finish<memory_order_acq_rel>(partial, count);
}

// CHECK-LABEL: last_only_releases: defect
// CHECK: give that atomic memory_order_acquire
__global__ void last_only_releases(int *partial, unsigned *count) {
  finish<memory_order_release>(partial, count);
}

// CHECK-LABEL: locked: verified
__global__ void locked(int *sum, int *mutex) {
  atomic_ref<int, thread_scope_device> lock(*mutex);
  while (lock.exchange(1, memory_order_acquire) != 0)
    ;
  *sum += 1;
  lock.store(0, memory_order_release);
}

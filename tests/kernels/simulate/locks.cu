// RUN: %exits 1 %lockstep verify %s --block 32 --grid 3 | FileCheck %s

__device__ void lock(int *mutex) {
  while (atomicCAS(mutex, 0, 1) != 0)
    ;
  __threadfence();
}

__device__ void unlock(int *mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

// CHECK-LABEL: locked: verified
__global__ void locked(int *mutex, int *sum) {
  lock(mutex);
  *sum += 1;
  unlock(mutex);
}

// CHECK-LABEL: lock_for_each_bin: verified
__global__ void lock_for_each_bin(int *mutexes, int *bins, const unsigned char *keys, int n) {
  for (int i = threadIdx.x; i < n; i += 32) {
    lock(&mutexes[keys[i]]);
    bins[keys[i]] += 1;
    unlock(&mutexes[keys[i]]);
  }
}

// CHECK-LABEL: inside_the_loop: verified
__global__ void inside_the_loop(int *mutex, int *sum) {
  for (bool done = false; !done;)
    if (atomicExch(mutex, 1) == 0) {
      __threadfence();
      *sum += 1;
      unlock(mutex);
      done = true;
    }
}

// CHECK-LABEL: in_shared_memory: verified
__global__ void in_shared_memory(int *sums) {
  __shared__ int mutex;
  if (threadIdx.x == 0)
    mutex = 0;
  __syncthreads();
  lock(&mutex);
  sums[blockIdx.x] += 1;
  unlock(&mutex);
}

// CHECK-LABEL: held_by_the_leader: verified
__global__ void held_by_the_leader(int *mutex, int *sums) {
  if (threadIdx.x == 0)
    lock(mutex);
  __syncthreads();
  sums[threadIdx.x] += 1;
  __syncthreads();
  if (threadIdx.x == 0)
    unlock(mutex);
}

// CHECK-LABEL: leader_does_not_wait: defect
__global__ void leader_does_not_wait(int *mutex, int *sums) {
  if (threadIdx.x == 0)
    lock(mutex);
  __syncthreads();
  sums[threadIdx.x] += 1;
  if (threadIdx.x == 0)
    unlock(mutex);
}

// CHECK-LABEL: shared_with_the_group: defect
__global__ void shared_with_the_group(int *mutex, int *sum) {
  if (threadIdx.x == 0)
    lock(mutex);
  __syncthreads();
  *sum += 1;
  __syncthreads();
  if (threadIdx.x == 0)
    unlock(mutex);
}

// CHECK-LABEL: shared_lock_for_global_data: defect
__global__ void shared_lock_for_global_data(int *sum) {
  __shared__ int mutex;
  if (threadIdx.x == 0)
    mutex = 0;
  __syncthreads();
  lock(&mutex);
  *sum += 1;
  unlock(&mutex);
}

// CHECK-LABEL: no_fence: defect
// CHECK: the hand-off lacks a fence
// CHECK: help: put __threadfence() after the access at line [[@LINE+3]] and before the atomic at line [[@LINE+4]]
__global__ void no_fence(int *mutex, int *sum) {
  lock(mutex);
  *sum += 1;
  atomicExch(mutex, 0);
}

// CHECK-LABEL: no_fence_after_locking: defect
// CHECK: the hand-off lacks a fence
__global__ void no_fence_after_locking(int *mutex, int *sum) {
  while (atomicCAS(mutex, 0, 1) != 0)
    ;
  *sum += 1;
  unlock(mutex);
}

// CHECK-LABEL: narrow_fence: defect
// CHECK: the scope of the hand-off is too narrow
__global__ void narrow_fence(int *mutex, int *sum) {
  lock(mutex);
  *sum += 1;
  __threadfence_block();
  atomicExch(mutex, 0);
}

// CHECK-LABEL: unlocked_before: defect
__global__ void unlocked_before(int *mutex, int *sum) {
  lock(mutex);
  unlock(mutex);
  *sum += 1;
}

// CHECK-LABEL: unlocked_in_the_first_round: defect
__global__ void unlocked_in_the_first_round(int *mutex, int *sum) {
  lock(mutex);
  for (int i = 0; i < 2; ++i) {
    *sum += 1;
    if (i == 0)
      unlock(mutex);
  }
}

// CHECK-LABEL: two_locks: defect
__global__ void two_locks(int *mutexes, int *sum) {
  lock(&mutexes[threadIdx.x % 2]);
  *sum += 1;
  unlock(&mutexes[threadIdx.x % 2]);
}

// CHECK-LABEL: unlocked_by_a_stranger: defect
__global__ void unlocked_by_a_stranger(int *mutex, int *sum) {
  if (threadIdx.x != 31) {
    lock(mutex);
    *sum += 1;
  }
  unlock(mutex);
}

// CHECK-LABEL: result_ignored: defect
__global__ void result_ignored(int *mutex, int *sum) {
  atomicCAS(mutex, 0, 1);
  __threadfence();
  *sum += 1;
  unlock(mutex);
}

// Another holder may have changed the cell between two holds.
// CHECK-LABEL: stale_value: defect
__global__ void stale_value(int *mutex, int *cell) {
  lock(mutex);
  *cell = threadIdx.x;
  unlock(mutex);
  lock(mutex);
  __assert(*cell == threadIdx.x);
  unlock(mutex);
}

// CHECK-LABEL: tested_at_the_head: verified
__global__ void tested_at_the_head(int *mutex, int *sum) {
  for (bool won = false; !won;)
    won = atomicCAS(mutex, 0, 1) == 0;
  __threadfence();
  *sum += 1;
  unlock(mutex);
}

// CHECK-LABEL: may_never_try: defect
__global__ void may_never_try(int *mutex, int *sum) {
  for (bool won = threadIdx.x == 5; !won;)
    won = atomicCAS(mutex, 0, 1) == 0;
  __threadfence();
  *sum += 1;
  unlock(mutex);
}

// CHECK-LABEL: gives_up: defect
__global__ void gives_up(int *mutex, int *sum) {
  bool won = false;
  for (int tries = 0; tries < 2 && !won; ++tries)
    won = atomicCAS(mutex, 0, 1) == 0;
  __threadfence();
  *sum += 1;
  if (won)
    unlock(mutex);
}

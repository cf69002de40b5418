// Each kernel is wrong in a way that only one side condition of a rule keeps from being proved.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check > %t
// RUN: FileCheck %s --implicit-check-not=verified --implicit-check-not='error: internal' < %t
#define T threadIdx.x
#define G (blockIdx.x * 64 + T)

// CHECK: atomic_of_a_block: defect
__global__ void atomic_of_a_block(int *sum) { atomicAdd_block(sum, 1); }
// CHECK: one_value_at_two_offsets: defect
__global__ void one_value_at_two_offsets(char *out) { *(int *)(out + G) = 0x01020304; }
// CHECK: run_of_stores_before_exit: defect
__global__ void run_of_stores_before_exit(int *out) {
  __shared__ int s[128];
  if (T >= 32) {
    s[T] = 1, s[T + 64] = 2;
    return;
  }
  __syncthreads();
  out[G] = s[T + 32] + s[T + 96];
}
// CHECK: lane_stores_before_exit: defect
__global__ void lane_stores_before_exit(int *out) {
  __shared__ int s[64];
  if (T % 32 >= 16) {
    s[T] = 1;
    return;
  }
  __syncwarp();
  out[G] = s[T + 16];
}
// CHECK: leaves_loop_early: defect
__global__ void leaves_loop_early() {
  int i = 0;
  do
    __syncthreads();
  while (++i < T);
  __syncthreads();
}
// CHECK: wide_tail: defect
__global__ void wide_tail() {
  __shared__ __align__(4) char s[254];
  ((int *)s)[T] = T;
}
// CHECK: wide_after_narrow: defect
__global__ void wide_after_narrow(char *out) {
  out[8 * G] = 1;
  *(long *)(out + 8 * G + 4) = -1;
}

// CHECK: counter_goes_back: {{defect|unknown}}
__global__ void counter_goes_back(int *out, unsigned *count) {
  out[atomicAdd(count, 1)] = G;
  atomicSub(count, 1);
}
// CHECK: counter_is_replaced: {{defect|unknown}}
__global__ void counter_is_replaced(int *out, unsigned *count) {
  out[atomicAdd(count, 1)] = G;
  atomicExch(count, 0);
}
// CHECK: counter_comes_round: defect
__global__ void counter_comes_round(char *out, unsigned *count) {
  out[atomicAdd(count, 1 << 30)] = G;
}

// CHECK: fence_of_a_block: defect
__global__ void fence_of_a_block(int *data, int *flag, int *out) {
  if (G == 0) {
    *data = 7;
    __threadfence_block();
    atomicExch(flag, 1);
  } else if (G == 64 && atomicAdd(flag, 0) != 0) {
    __threadfence();
    *out = *data;
  }
}
// CHECK: last_but_one: defect
__global__ void last_but_one(int *data, unsigned *count, int *out) {
  data[G] = G + 100;
  __threadfence();
  if (atomicAdd(count, 1) == 254)
    out[G] = data[0] + data[255];
}
__device__ void lock(int *cell) {
  while (atomicCAS(cell, 0, 1) != 0)
    ;
  __threadfence();
}
// CHECK: update_after_fence: defect
__global__ void update_after_fence(int *cell, int *sum) {
  if (T == 0) {
    lock(cell);
    __threadfence();
    *sum += 1;
    atomicExch(cell, 0);
  }
}
// CHECK: changed_between_holds: {{defect|unknown}}
__global__ void changed_between_holds(int *cell, int *owner) {
  if (T == 0) {
    lock(cell);
    *owner = G;
    __threadfence();
    atomicExch(cell, 0);
    lock(cell);
    assert(*owner == G);
    __threadfence();
    atomicExch(cell, 0);
  }
}

// CHECK: lane_has_exited: {{defect|unknown}}
__global__ void lane_has_exited() {
  if (T % 32 == 0)
    return;
  assert(__shfl_sync(~0u, T % 32, 0) == 0);
}
// CHECK: sums_of_half_warps: defect
__global__ void sums_of_half_warps() {
  if (__reduce_add_sync(T % 32 < 16 ? 0xffffu : 0xffff0000u, T % 32) > 200)
    __syncwarp();
  __syncthreads();
}
// No run gets here by chance, so only the proof can go wrong.
// CHECK: offsets_of_half_warps: {{defect|unknown}}
__global__ void offsets_of_half_warps(int *out, int key) {
  const unsigned sum = __reduce_add_sync(T % 32 < 16 ? 0xffffu : 0xffff0000u, T % 32 < 16 ? 1u : 0u);
  if (key == 7919 && G < 32)
    out[size_t{T} + sum] = T;
}

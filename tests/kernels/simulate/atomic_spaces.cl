// An atomic orders the memory of the other space only through fences that name both, or if both
// ends are sequentially consistent.
// RUN: %exits 3 %lockstep verify %s --block 64 --grid 1 -cl-std=CL3.0 | FileCheck %s

#define PASS(before, store, load, after)                                                           \
  if (get_local_id(0) == 0) {                                                                      \
    data[0] = value;                                                                               \
    before;                                                                                        \
    atomic_store_explicit(flag, 1, memory_order_##store, memory_scope_work_group);                 \
  } else if (get_local_id(0) == 63) {                                                              \
    while (!atomic_load_explicit(flag, memory_order_##load, memory_scope_work_group))              \
      ;                                                                                            \
    after;                                                                                         \
    *out = data[0];                                                                                \
  }
#define FENCE(flags) atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_work_group)
#define GLOBAL FENCE(CLK_GLOBAL_MEM_FENCE)
#define BOTH FENCE(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE)
#define LOCAL_FLAG                                                                                 \
  local atomic_int flag[1];                                                                        \
  if (get_local_id(0) == 0)                                                                        \
    atomic_init(flag, 0);                                                                          \
  barrier(CLK_LOCAL_MEM_FENCE);
#define ARGUMENTS global int *data, global int *out, int value

// CHECK-LABEL: local_flag: {{unknown|defect}}
kernel void local_flag(ARGUMENTS) { LOCAL_FLAG PASS(, release, acquire, ) }

// CHECK-LABEL: global_flag: {{unknown|defect}}
kernel void global_flag(global atomic_int *flag, global int *out, int value) {
  local int data[1];
  PASS(, release, acquire, )
}

// CHECK-LABEL: both_local: verified
kernel void both_local(global int *out, int value) {
  local int data[1];
  LOCAL_FLAG PASS(, release, acquire, )
}

// CHECK-LABEL: sequential: verified
kernel void sequential(ARGUMENTS) { LOCAL_FLAG PASS(, seq_cst, seq_cst, ) }

// CHECK-LABEL: half_sequential: {{unknown|defect}}
kernel void half_sequential(ARGUMENTS) { LOCAL_FLAG PASS(, seq_cst, acquire, ) }

// CHECK-LABEL: fences_name_both: verified
kernel void fences_name_both(ARGUMENTS) { LOCAL_FLAG PASS(BOTH, relaxed, relaxed, BOTH) }

// CHECK-LABEL: fence_names_one: {{unknown|defect}}
kernel void fence_names_one(ARGUMENTS) { LOCAL_FLAG PASS(BOTH, relaxed, relaxed, GLOBAL) }

// CHECK-LABEL: one_of_each: {{unknown|defect}}
kernel void one_of_each(ARGUMENTS) { LOCAL_FLAG PASS(BOTH, relaxed, seq_cst, ) }

#define LOCKED(take, give)                                                                         \
  while (atomic_exchange_explicit(flag, 1, memory_order_##take, memory_scope_work_group))          \
    ;                                                                                              \
  *data += 1;                                                                                      \
  atomic_store_explicit(flag, 0, memory_order_##give, memory_scope_work_group);

// CHECK-LABEL: local_lock: {{unknown|defect}}
kernel void local_lock(ARGUMENTS) { LOCAL_FLAG LOCKED(acquire, release) }

// CHECK-LABEL: sequential_lock: verified
kernel void sequential_lock(ARGUMENTS) { LOCAL_FLAG LOCKED(seq_cst, seq_cst) }

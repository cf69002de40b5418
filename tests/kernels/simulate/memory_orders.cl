// RUN: %exits 1 %lockstep verify %s --block 4 --grid 2 -cl-std=CL2.0 | FileCheck %s

#define PASS(before, store, storeScope, load, after)                                               \
  if (get_global_id(0) == 7) {                                                                     \
    *data = 42;                                                                                    \
    before;                                                                                        \
    atomic_store_explicit(flag, 1, memory_order_##store, memory_scope_##storeScope);               \
  } else if (get_global_id(0) == 0) {                                                              \
    while (atomic_load_explicit(flag, memory_order_##load, memory_scope_device) != 1)              \
      ;                                                                                            \
    after;                                                                                         \
    *out = *data;                                                                                  \
  }
#define FENCE(space, order)                                                                        \
  atomic_work_item_fence(CLK_##space##_MEM_FENCE, memory_order_##order, memory_scope_device)
#define ARGUMENTS global int *data, global atomic_int *flag, global int *out

// CHECK-LABEL: ordered: verified
kernel void ordered(ARGUMENTS) { PASS(, release, device, acquire, ) }

// CHECK-LABEL: fenced: verified
kernel void fenced(ARGUMENTS) {
  PASS(FENCE(GLOBAL, release), relaxed, device, relaxed, FENCE(GLOBAL, acquire))
}

// CHECK-LABEL: relaxed_store: defect
// CHECK: the hand-off lacks a fence
// CHECK: give that atomic memory_order_release
kernel void relaxed_store(ARGUMENTS) { PASS(, relaxed, device, acquire, ) }

// CHECK-LABEL: relaxed_load: defect
// CHECK: give that atomic memory_order_acquire
kernel void relaxed_load(ARGUMENTS) { PASS(, release, device, relaxed, ) }

// CHECK-LABEL: narrow_store: defect
// CHECK: too narrow
kernel void narrow_store(ARGUMENTS) { PASS(, release, work_group, acquire, ) }

// CHECK-LABEL: wrong_space: defect
// CHECK: help: add CLK_GLOBAL_MEM_FENCE to the flags of the fence
kernel void wrong_space(ARGUMENTS) { PASS(FENCE(LOCAL, release), relaxed, device, acquire, ) }

// CHECK-LABEL: wrong_order: defect
// CHECK: help: the fence at line {{.*}} does not release
kernel void wrong_order(ARGUMENTS) { PASS(FENCE(GLOBAL, acquire), relaxed, device, acquire, ) }

// CHECK-LABEL: only_looks_once: verified
kernel void only_looks_once(ARGUMENTS) {
  if (get_global_id(0) == 7) {
    *data = 42;
    atomic_store(flag, 1);
  } else if (get_global_id(0) == 0 && atomic_load(flag)) {
    *out = *data;
  }
}

// The groups have to run in the other order to show this.
// CHECK-LABEL: looks_once_relaxed: defect
kernel void looks_once_relaxed(ARGUMENTS) {
  if (get_global_id(0) == 7) {
    *data = 42;
    atomic_store(flag, 1);
  } else if (get_global_id(0) == 0 && atomic_load_explicit(flag, memory_order_relaxed)) {
    *out = *data;
  }
}

#define LOCKED(acquire)                                                                            \
  for (int expected = 0; !atomic_compare_exchange_strong_explicit(                                 \
           flag, &expected, 1, memory_order_##acquire, memory_order_relaxed);)                     \
    expected = 0;                                                                                  \
  *data += 1;                                                                                      \
  atomic_store_explicit(flag, 0, memory_order_release);

// CHECK-LABEL: locked: verified
kernel void locked(ARGUMENTS) { LOCKED(acquire) }

// CHECK-LABEL: relaxed_lock: defect
kernel void relaxed_lock(ARGUMENTS) { LOCKED(relaxed) }

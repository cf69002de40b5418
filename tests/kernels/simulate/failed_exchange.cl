// A compare-exchange that fails has the order given for its failure.
// RUN: %exits 1 %lockstep verify %s --block 1 --grid 2 -cl-std=CL3.0 | FileCheck %s

#define POLL(name, value, success, failure, outcome)                                               \
  kernel void name(global int *data, global atomic_int *flag) {                                    \
    int expected = value;                                                                          \
    if (get_group_id(0) == 0) {                                                                    \
      data[0] = 7;                                                                                 \
      atomic_store(flag, 1);                                                                       \
    } else if (atomic_compare_exchange_strong_explicit(                                            \
                   flag, &expected, value, memory_order_##success, memory_order_##failure) ==      \
               outcome) {                                                                          \
      data[1] = data[0];                                                                           \
    }                                                                                              \
  }

// CHECK-LABEL: fails_acquiring: verified
POLL(fails_acquiring, 0, acquire, acquire, false)
// CHECK-LABEL: fails_relaxed: defect
POLL(fails_relaxed, 0, acquire, relaxed, false)
// CHECK-LABEL: succeeds_acquiring: verified
POLL(succeeds_acquiring, 1, acquire, relaxed, true)
// CHECK-LABEL: succeeds_releasing: unknown (unsupported)
POLL(succeeds_releasing, 1, release, acquire, true)

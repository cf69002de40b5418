// A weak compare-exchange may fail though it finds the value that was expected.
// RUN: %exits 1 %lockstep verify %s --block 8 --grid 2 -cl-std=CL3.0 | FileCheck %s

#define ARGUMENTS global int *data, global atomic_int *lock
#define TRUSTING(strength)                                                                         \
  int expected = 0;                                                                                \
  atomic_compare_exchange_##strength(lock, &expected, 1);                                          \
  if (expected == 0) {                                                                             \
    *data += 1;                                                                                    \
    atomic_store(lock, 0);                                                                         \
  }
#define RETRYING(order)                                                                            \
  for (int expected = 0; !atomic_compare_exchange_weak_explicit(                                   \
           lock, &expected, 1, memory_order_##order, memory_order_relaxed);)                       \
    expected = 0;                                                                                  \
  *data += 1;                                                                                      \
  atomic_store(lock, 0);

// CHECK-LABEL: trusts_strong: verified
kernel void trusts_strong(ARGUMENTS) { TRUSTING(strong) }

// CHECK-LABEL: trusts_weak: unknown
kernel void trusts_weak(ARGUMENTS) { TRUSTING(weak) }

// CHECK-LABEL: tests_result: verified
kernel void tests_result(ARGUMENTS) {
  int expected = 0;
  if (atomic_compare_exchange_weak(lock, &expected, 1)) {
    *data += 1;
    atomic_store(lock, 0);
  }
}

// CHECK-LABEL: retries: verified
kernel void retries(ARGUMENTS) { RETRYING(acquire) }

// CHECK-LABEL: retries_relaxed: defect
kernel void retries_relaxed(ARGUMENTS) { RETRYING(relaxed) }

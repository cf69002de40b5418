// Clang's own compare-exchange may be weak, and has an order for its failure.
// RUN: %exits 1 %lockstep verify %s --block 1 --grid 2 | FileCheck %s

template <bool isWeak, bool testsResult> __device__ void tryLock(int *data, int *lock) {
  int expected = 0;
  const bool won =
      __atomic_compare_exchange_n(lock, &expected, 1, isWeak, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
  if (testsResult ? won : expected == 0) {
    *data += 1;
    __atomic_store_n(lock, 0, __ATOMIC_RELEASE);
  }
}
// CHECK-LABEL: trustsStrong: verified
__global__ void trustsStrong(int *data, int *lock) { tryLock<false, false>(data, lock); }
// CHECK-LABEL: trustsWeak: unknown
__global__ void trustsWeak(int *data, int *lock) { tryLock<true, false>(data, lock); }
// CHECK-LABEL: testsWeak: verified
__global__ void testsWeak(int *data, int *lock) { tryLock<true, true>(data, lock); }

template <int failure> __device__ void poll(int *data, int *flag) {
  int expected = 0;
  if (blockIdx.x == 0) {
    data[0] = 7;
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  } else if (!__atomic_compare_exchange_n(flag, &expected, 0, false, __ATOMIC_ACQUIRE, failure)) {
    data[1] = data[0];
  }
}
// CHECK-LABEL: failsAcquiring: verified
__global__ void failsAcquiring(int *data, int *flag) { poll<__ATOMIC_ACQUIRE>(data, flag); }
// CHECK-LABEL: failsRelaxed: defect
__global__ void failsRelaxed(int *data, int *flag) { poll<__ATOMIC_RELAXED>(data, flag); }

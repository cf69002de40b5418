// An unknown verdict names the accesses, the missing fact and its cause, and the help settles it.
// RUN: %exits 3 %lockstep verify %s --block 32 --grid 1 | FileCheck %s
// RUN: %lockstep verify %s --block 32 --grid 1 -DHELPED

// CHECK: from_floats: unknown
// CHECK: possible race on out: not shown that two threads use different elements; it depends on the value computed at line [[#@LINE+3]]
// CHECK: help: {{.*}} add __assume(__distinct_int(v)) after it
__global__ void from_floats(int *out) {
  const int v = sqrtf(threadIdx.x * threadIdx.x * 4.0f);
#ifdef HELPED
  __assume(__distinct_int(v));
#endif
  out[v] = threadIdx.x;
}

// CHECK: scrambled: unknown
// CHECK: a variable of the loop at line [[#@LINE+3]] has no closed form
__global__ void scrambled(int *out, int n) {
  unsigned at = threadIdx.x;
  for (int i = 0; i < n; ++i) {
#ifdef HELPED
    __invariant(at % 32 == threadIdx.x);
#endif
    out[at]++;
    at = at * 33 % 4096;
  }
}

// RUN: %dump-ir %s | FileCheck %s

kernel void unused_load(global int *p) { int unused = *p; }

kernel void unused_overflow(int n) { int unused = n * 3; }

kernel void constant_overflow(global int *p) {
  int big = INT_MAX;
  *p = big + 1;
}

kernel void overrun_through_pointer(void) {
  int a[2];
  int *p = a;
  p[2] = 1;
}

kernel void uninitialised(global int *p, int n) {
  int x;
  if (n)
    x = 5;
  *p = x;
}

kernel void null_store(int n) {
  global int *p = 0;
  if (n)
    *p = 1;
}

inline void helper(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
kernel void barriers_stay_apart(int n) {
  if (n)
    helper();
  else
    helper();
}

kernel void unreachable(int n) {
  if (n)
    __builtin_unreachable();
}

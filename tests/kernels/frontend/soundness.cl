// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel unused_load{{$}}
// CHECK: load i32 @p
kernel void unused_load(global int *p) { int unused = *p; }

// CHECK-LABEL: kernel unused_overflow{{$}}
// CHECK: mul nsw i32 $n, 3
kernel void unused_overflow(int n) { int unused = n * 3; }

// CHECK-LABEL: kernel constant_overflow{{$}}
// CHECK: add nsw i32 2147483647, 1
kernel void constant_overflow(global int *p) {
  int big = INT_MAX;
  *p = big + 1;
}

// CHECK-LABEL: kernel overrun_through_pointer{{$}}
// CHECK: object @a: private variable [2 x i32], 8 bytes
// CHECK: pointer-add [4] pointer @a, 2
// CHECK-NEXT: store
kernel void overrun_through_pointer(void) {
  int a[2];
  int *p = a;
  p[2] = 1;
}

// CHECK-LABEL: kernel uninitialised{{$}}
// CHECK: [[ANY:%[0-9]+]] = undefined i32
// CHECK: phi i32 [[ANY]], 5
kernel void uninitialised(global int *p, int n) {
  int x;
  if (n)
    x = 5;
  *p = x;
}

// CHECK-LABEL: kernel null_store{{$}}
// CHECK: branch
// CHECK: store null, 1
kernel void null_store(int n) {
  global int *p = 0;
  if (n)
    *p = 1;
}

inline void helper(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
// CHECK-LABEL: kernel barriers_stay_apart{{$}}
// CHECK: branch
// CHECK: barrier global image ; helper
// CHECK: jump
// CHECK: barrier global image ; helper
kernel void barriers_stay_apart(int n) {
  if (n)
    helper();
  else
    helper();
}

// CHECK-LABEL: kernel unreachable{{$}}
// CHECK: branch
// CHECK: unsupported "code that is marked as unreachable"
kernel void unreachable(int n) {
  if (n)
    __builtin_unreachable();
}

// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 | FileCheck %s

__attribute__((nodebug)) void needsOne(int n) { __requires(n == 1); }
// CHECK: withoutDebugInfo: defect
kernel void withoutDebugInfo(int n) { needsOne(n); }

typedef struct { int x; } Box;
void overwrite(Box box) { __ensures(box.x == 0); box.x = 1 - box.x; }
// CHECK: structAsPassed: verified
kernel void structAsPassed() { overwrite((Box){0}); }
// CHECK: structAsLeft: defect
kernel void structAsLeft() { overwrite((Box){1}); }

// CHECK: structArgument: verified
kernel void structArgument(Box box) { __requires(box.x == 0); __ensures(box.x == 0); box.x = 1; }

long same(long n) { __ensures(__return_val_long() == n && __old_int(n) == n); return n; }
// CHECK: wide: verified
kernel void wide(long n) { same(n); }

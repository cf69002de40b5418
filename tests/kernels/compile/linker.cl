// RUN: %exits 1 %lockstep compile %s --device pocl | FileCheck %s
// CHECK: linker.cl:[[@LINE+1]]:5: error: Cannot find symbol absent
int absent(int);
kernel void k(global int *out) { out[0] = absent(1); }

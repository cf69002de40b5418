// RUN: %exits 1 %lockstep verify %s -cl-std=CL2.0 --block 64 --grid 1 --checks out-of-bounds \
// RUN:   | FileCheck %s

// CHECK: old_atomic: defect
// CHECK-NEXT: index 8 is out of bounds
kernel void old_atomic(void) {
  local int m[8][8];
  atomic_inc(&m[0][get_local_id(0) % 9]);
}

// CHECK: atomic_access: defect
// CHECK-NEXT: index 9 is out of bounds
kernel void atomic_access(void) {
  local atomic_int m[8][8];
  atomic_store(&m[0][9], 1);
}

// CHECK: vector_across_rows: verified
kernel void vector_across_rows(global int4 *out) {
  local int m[8][8];
  *out = vload4(0, &m[0][get_local_id(0) % 8]) + vload4(get_local_id(0) % 16, &m[0][0]);
}

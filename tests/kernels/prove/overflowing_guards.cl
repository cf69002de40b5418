// RUN: %lockstep verify %s --block 64 --grid 1 | FileCheck %s

// CHECK: sum: verified
// CHECK: assumes: no signed overflow in a condition, such as at line [[@LINE+3]]
kernel void sum(int first, int count) {
  local int tile[64];
  if (first >= 0 && count > 0 && first + count <= 64 && get_local_id(0) == 0)
    tile[first] = 1;
}

// CHECK: difference: verified
// CHECK-NOT: overflow
kernel void difference(int first, int count) {
  local int tile[64];
  if (first >= 0 && count > 0 && first <= 64 - count && get_local_id(0) == 0)
    tile[first] = 1;
}

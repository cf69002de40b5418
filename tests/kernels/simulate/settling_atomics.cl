// An atomic initialises the bytes whose value its operand settles.
// RUN: %lockstep run %s --test settled
// RUN: %exits 1 %lockstep run %s --test half | FileCheck %s
// RUN: %exits 1 %lockstep run %s --test minimum | FileCheck %s
// CHECK: uninitialised value
/*!
[config]
global_size: 1
local_size: 1

[test]
name: settled
kernel_name: settled
arg_out: 0 buffer int[5] 0 -1 0 2147483647 0

[test]
name: half
kernel_name: halfCleared
arg_out: 0 buffer int[1]

[test]
name: minimum
kernel_name: signedMinimum
arg_out: 0 buffer int[1]
!*/
kernel void settled(global int *out) {
  local int s[5];
  atomic_and(s, 0);
  atomic_or(s + 1, -1);
  atomic_min((local uint *)s + 2, 0);
  atomic_max(s + 3, INT_MAX);
  atomic_and(s + 4, 0xffff);
  atomic_and(s + 4, ~0xffff);
  for (int i = 0; i < 5; ++i)
    out[i] = s[i];
}

kernel void halfCleared(global int *out) {
  local int s;
  atomic_and(&s, 0xffff);
  *out = s;
}

kernel void signedMinimum(global int *out) {
  local int s;
  atomic_min(&s, 0);
  *out = s;
}

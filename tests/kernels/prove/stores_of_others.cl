// After a barrier a cell holds what another thread stored there.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)

// CHECK: permutation: verified
kernel void permutation(global int *out) {
  local int place[64];
  const int t = get_local_id(0);
  place[t] = t;
  BARRIER;
  out[get_group_id(0) * 64 + place[63 - t]] = t;
}
// CHECK: collapsed: defect
kernel void collapsed(global int *out) {
  local int place[64];
  const int t = get_local_id(0);
  place[t] = t / 2;
  BARRIER;
  out[get_group_id(0) * 64 + place[63 - t]] = t;
}
// No thread is numbered 64, so nobody has written that cell.
// CHECK: one_past: defect
kernel void one_past(global int *out) {
  local int place[65];
  const int t = get_local_id(0);
  place[t] = t;
  BARRIER;
  __assert(place[t + 1] == t + 1);
}
// CHECK: published: verified
kernel void published(global int *out) {
  local int base[1];
  if (get_local_id(0) == 0)
    base[0] = get_group_id(0) * 64;
  BARRIER;
  BARRIER;
  out[base[0] + get_local_id(0)] = get_global_id(0);
}
// CHECK: replaced: defect
kernel void replaced(global int *out) {
  local int base[1];
  if (get_local_id(0) == 0)
    base[0] = get_group_id(0) * 64;
  BARRIER;
  if (get_local_id(0) == 1)
    base[0] = 0;
  BARRIER;
  out[base[0] + get_local_id(0)] = get_global_id(0);
}
// CHECK: replaced_in_loop: defect
kernel void replaced_in_loop(global int *out, int n) {
  local int base[1];
  if (get_local_id(0) == 0)
    base[0] = get_group_id(0) * 64;
  BARRIER;
  for (int i = 0; i < n; ++i) {
    BARRIER;
    out[base[0] + get_local_id(0)] = get_global_id(0);
    BARRIER;
    if (get_local_id(0) == 1)
      base[0] = 0;
  }
}
// CHECK: stored_again: verified
kernel void stored_again(global int *out) {
  local int cells[64];
  cells[get_local_id(0)] = 5;
  BARRIER;
  cells[get_local_id(0)] = 5;
  out[get_global_id(0)] = cells[0];
}
// CHECK: stored_anew: defect
kernel void stored_anew(global int *out) {
  local int cells[64];
  cells[get_local_id(0)] = 5;
  BARRIER;
  cells[get_local_id(0)] = 6;
  out[get_global_id(0)] = cells[0];
}
// CHECK: same_byte: verified
kernel void same_byte(global int *out) {
  out[0] = 0x0201;
  ((global char *)out)[1] = 2;
}
// CHECK: other_byte: defect
kernel void other_byte(global int *out) {
  out[0] = 0x0201;
  ((global char *)out)[1] = 1;
}
// CHECK: other_flags: defect
// CHECK: [divergence]
kernel void other_flags(global int *out) {
  barrier(get_local_id(0) < 3 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
}
// CHECK: last_thread_stores: verified
kernel void last_thread_stores(global int *out) {
  local int stride;
  if (get_local_id(0) == 63)
    stride = 2;
  BARRIER;
  out[get_global_id(0) * stride] = get_global_id(0);
}
// CHECK: no_such_thread_stores: defect
kernel void no_such_thread_stores(global int *out) {
  local int stride;
  if (get_local_id(0) + get_group_id(0) == 64)
    stride = 2;
  BARRIER;
  __assert(stride == 2);
}

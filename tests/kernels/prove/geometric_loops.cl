// Doubling, halving, alternating and guarded variables.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 | FileCheck %s

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
// CHECK: halving: verified
kernel void halving(local int *s) {
  int t = get_local_id(0);
  for (int d = 32; d > 0; d /= 2) { if (t < d) s[t] += s[t + d]; SYNC(); }
}
// CHECK: halving_wide_guard: defect
kernel void halving_wide_guard(local int *s) {
  int t = get_local_id(0);
  for (int d = 32; d > 0; d /= 2) { if (t <= d) s[t] += s[t + d] + 1; SYNC(); }
}
// CHECK: doubling: verified
kernel void doubling(local int *s) {
  uint t = get_local_id(0);
  for (uint d = 1; d < 64; d <<= 1) { if (t % (2 * d) == 0) s[t] += s[t + d]; SYNC(); }
}
// CHECK: doubling_every_stride: defect
kernel void doubling_every_stride(local int *s) {
  uint t = get_local_id(0);
  for (uint d = 1; d < 64; d <<= 1) { if (t % d == 0) s[t] += s[t + d] + 1; SYNC(); }
}
// CHECK: sorting_network: verified
kernel void sorting_network(local int *s) {
  uint t = get_local_id(0);
  for (uint k = 2; k <= 64; k *= 2)
    for (uint j = k / 2; j > 0; j /= 2) {
      if ((t ^ j) > t) { int x = s[t]; s[t] = s[t ^ j]; s[t ^ j] = x; }
      SYNC();
    }
}
// CHECK: sorting_network_both_sides: defect
kernel void sorting_network_both_sides(local int *s) {
  uint t = get_local_id(0);
  for (uint k = 2; k <= 64; k *= 2)
    for (uint j = k / 2; j > 0; j /= 2) { s[t] = s[t ^ j] + 1; SYNC(); }
}
// CHECK: ping_pong: verified
kernel void ping_pong(local int *from, local int *to, int n) {
  int t = get_local_id(0);
  for (int i = 0; i < n; ++i) {
    to[t] = from[t + 1] + 1;
    SYNC();
    local int *was = from; from = to; to = was;
  }
}
// CHECK: ping_pong_not_swapped: defect
kernel void ping_pong_not_swapped(local int *from, local int *to, int n) {
  int t = get_local_id(0);
  for (int i = 0; i < n; ++i) { to[t] = from[t + 1] + 1; SYNC(); from = to; }
}
// CHECK: two_halves: verified
kernel void two_halves(local int *s, int n) {
  int t = get_local_id(0), side = 0;
  for (int i = 0; i < n; ++i) { s[side * 65 + t] = s[(1 - side) * 65 + t + 1]; SYNC(); side = 1 - side; }
}
// CHECK: steps_while_active: verified
kernel void steps_while_active(global int *out) {
  uint t = get_local_id(0), active = 32;
  for (int i = 0; i < 6; ++i)
    if (t < active) { out[active + t]++; active >>= 1; }
}
// CHECK: steps_now_and_then: defect
kernel void steps_now_and_then(global int *out) {
  uint t = get_local_id(0), at = 64 * t;
  for (int i = 0; i < 6; ++i)
    if ((t + i) % 2 == 0) { out[at + 64 * (3 - i)]++; at += 64; }
}
// CHECK: only_grows: verified
kernel void only_grows(global int *out, global const int *keep) {
  int at = get_local_id(0) * 8;
  for (int i = 0; i < 8; ++i)
    if (keep[i]) out[at++] += 1;
}
// CHECK: grows_too_far: defect
kernel void grows_too_far(global int *out, global const int *keep) {
  int at = get_local_id(0) * 8;
  for (int i = 0; i < 9; ++i)
    if (keep[i]) out[at++] += 1;
}
// CHECK: one_half: defect
kernel void one_half(local int *s, int n) {
  int t = get_local_id(0), side = 0;
  for (int i = 0; i < n; ++i) { s[side * 65 + t] = s[side * 65 + t + 1] + 1; SYNC(); side = 1 - side; }
}

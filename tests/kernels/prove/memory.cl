// What is known of the values in memory.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 | FileCheck %s

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
// CHECK: shared_offset: verified
kernel void shared_offset(global int *out, global const int *base) { out[base[0] + get_global_id(0)]++; }
// CHECK: own_offset: defect
kernel void own_offset(global int *out, global const int *base) {
  out[base[get_local_id(0)] + get_global_id(0)]++;
}
// CHECK: broadcast: verified
kernel void broadcast(global const int *in, local int *s) {
  if (get_local_id(0) == 0) s[0] = in[0];
  SYNC();
  if (s[0] > 3) SYNC();
}
// CHECK: own_cell: defect
kernel void own_cell(global const int *in, local int *s) {
  s[get_local_id(0)] = in[get_local_id(0)];
  SYNC();
  if (s[get_local_id(0)] > 3) SYNC();
}
// Each group has its own local memory.
// CHECK: not_across_groups: defect
kernel void not_across_groups(global int *out, local int *s) {
  if (get_local_id(0) == 0) s[0] = 16 - get_group_id(0);
  SYNC();
  out[s[0] + get_global_id(0)]++;
}
// CHECK: own_store: verified
kernel void own_store(global int *out, local int *s) {
  s[get_local_id(0)] = get_global_id(0);
  SYNC();
  out[s[get_local_id(0)]]++;
}
// CHECK: overwritten_since: defect
kernel void overwritten_since(global int *out, local int *s) {
  s[get_local_id(0)] = get_global_id(0);
  SYNC();
  if (get_local_id(0) == 0) s[1] = 2;
  SYNC();
  out[s[get_local_id(0)]]++;
}
// CHECK: overwritten_in_part: defect
kernel void overwritten_in_part(global int *out) {
  int p[2] = {get_global_id(0), get_global_id(0)};
  ((char *)p)[4 * (get_local_id(0) & 1)] = 0;
  out[p[get_local_id(0) & 1]]++;
}
// CHECK: overwritten_in_loop: defect
kernel void overwritten_in_loop(global int *out, local int *s, int n) {
  s[get_local_id(0)] = get_global_id(0);
  for (int i = 0; i < n; ++i) { out[s[get_local_id(0)]]++; s[get_local_id(0)] = 0; }
}
constant int order[4] = {2, 0, 3, 1};
constant int repeats[4] = {2, 0, 2, 1};
// CHECK: permutation: verified
kernel void permutation(global int *out) { out[get_global_id(0) / 4 * 4 + order[get_global_id(0) % 4]]++; }
// CHECK: no_permutation: defect
kernel void no_permutation(global int *out) { out[get_global_id(0) / 4 * 4 + repeats[get_global_id(0) % 4]]++; }

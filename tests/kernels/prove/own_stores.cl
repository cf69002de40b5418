// What a thread reads back of its own stores: from a short loop, and from a wider store.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s
#define T ((int)get_local_id(0))
#define G ((int)get_global_id(0))

// CHECK: indices_from_loop: verified
kernel void indices_from_loop(global int *out) {
  int at[4];
  for (int i = 0; i < 4; ++i)
    at[i] = 4 * G + i;
  for (int i = 0; i < 4; ++i)
    out[at[i]] = G;
}
// CHECK: last_index_is_next_threads: defect
kernel void last_index_is_next_threads(global int *out) {
  int at[4];
  for (int i = 0; i < 4; ++i)
    at[i] = 3 * G + i;
  for (int i = 0; i < 4; ++i)
    out[at[i]] = G;
}
// CHECK: nested_loops: verified
kernel void nested_loops(global int *out, int n) {
  int at[2][3];
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 3; ++j)
      at[i][j] = 6 * G + 3 * i + j;
  out[at[n & 1][2]] = G;
}
// CHECK: last_trip_overwrites: defect
kernel void last_trip_overwrites(global int *out, int n) {
  int at[2] = {G, G}, i = 0;
  do
    at[n & 1] = i < 2 ? G : 0;
  while (++i < 3);
  out[at[n & 1]] = G;
}
// CHECK: leaves_early: defect
kernel void leaves_early(global int *out, int n) {
  int at[4] = {0};
  for (int i = 0; i < 4 && i != n; ++i)
    at[i] = 4 * G + i;
  out[at[3]] = G;
}
// CHECK: copies_in_loop: defect
kernel void copies_in_loop(global int *out, global const int *in, uint n) {
  int at[4] = {G, G, G, G};
  for (int i = 0; i < 2; ++i) {
    at[i] = G;
    __builtin_memset(at, 0, 4 * (n & 3));
  }
  out[at[0]] = G;
}

// CHECK: high_half: verified
kernel void high_half(global int *out, global uint *packed) {
  packed[G] = G * 65536u + 7;
  out[((global ushort *)(packed + G))[1]] = G;
}
// CHECK: low_half: defect
kernel void low_half(global int *out, global uint *packed) {
  packed[G] = G * 65536u + 7;
  out[((global ushort *)(packed + G))[0]] = G;
}
// CHECK: sign_of_wider_store: verified
kernel void sign_of_wider_store(global long *own) {
  own[G] = -1 - T;
  __assert(((global int *)(own + G))[1] == -1);
}

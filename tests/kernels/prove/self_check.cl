// The self-check says how much it has covered, and leaves each verdict as it is.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s

// CHECK: scan: verified
// CHECK: self-check: Z3 confirmed {{[1-9][0-9]*}} of {{[0-9]+}} steps, and {{[1-9][0-9]*}} runs bore out {{[1-9][0-9]+}} claims
kernel void scan(global int *data, int rounds) {
  local int tile[64];
  const int t = get_local_id(0);
  for (int round = 0; round < rounds; ++round) {
    tile[t] = data[get_global_id(0)] & 15;
    for (int step = 1; step < 64; step *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const int other = t >= step ? tile[t - step] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[t] += other;
    }
    data[get_global_id(0)] = tile[t];
  }
}
// CHECK: collide: defect
kernel void collide(global int *out) { out[get_global_id(0) / 2] = get_global_id(0); }

// A cell is steady only if nothing races on it, which must be shown even when races are not asked for.
// RUN: not %lockstep verify %s --block 16 --grid 1 --checks divergence --kernel racy | FileCheck %s
// RUN: %lockstep verify %s --block 16 --grid 1 --checks divergence --kernel steady

kernel void steady(local int *s) {
  s[get_local_id(0)] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (s[0]) barrier(CLK_LOCAL_MEM_FENCE);
}
// CHECK: racy: {{unknown|defect}}
kernel void racy(local int *s, local int *t) {
  s[get_local_id(0)] = 1;
  if (s[15]) barrier(CLK_LOCAL_MEM_FENCE);
}

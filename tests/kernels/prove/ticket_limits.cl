// Another atomic takes a ticket past its limits, unless a barrier holds it back.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 4 --self-check | FileCheck %s
void reset(local uint *count) {
  if (get_local_id(0) == 0)
    *count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

// CHECK: moved_later: verified
kernel void moved_later() {
  local uint count, kept[64];
  reset(&count);
  kept[atomic_inc(&count)] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
}
// CHECK: moved_meanwhile: {{defect|unknown}}
kernel void moved_meanwhile() {
  local uint count, kept[64];
  reset(&count);
  kept[atomic_inc(&count)] = get_local_id(0);
  atomic_inc(&count);
}
// CHECK: moved_before: defect
kernel void moved_before() {
  local uint count, kept[64];
  reset(&count);
  atomic_inc(&count);
  kept[atomic_inc(&count)] = get_local_id(0);
}

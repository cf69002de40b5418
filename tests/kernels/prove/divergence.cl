// In OpenCL every work-item must reach the same barrier in the same iteration.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 | FileCheck %s

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
// CHECK: by_group: verified
kernel void by_group(int n) { if (get_global_id(0) < 16) SYNC(); }
// CHECK: within_group: defect
kernel void within_group(int n) { if (get_global_id(0) < 17) SYNC(); }
// CHECK: same_trips: verified
kernel void same_trips(void) { for (int i = get_local_id(0); i < 64; i += 16) SYNC(); }
// CHECK: ragged_trips: defect
kernel void ragged_trips(void) { for (int i = get_local_id(0); i < 65; i += 16) SYNC(); }
// CHECK: uniform_data: verified
kernel void uniform_data(global const int *go) { for (int i = 0; go[i + get_group_id(0)]; ++i) SYNC(); }
// CHECK: own_data: defect
kernel void own_data(global const int *go) { for (int i = 0; i < 4 && go[i + get_local_id(0)]; ++i) SYNC(); }
// CHECK: hidden_dependence: defect
kernel void hidden_dependence(int n) {
  int a = 0, b = 0;
  for (int i = 0; i < n; ++i) { if (a * a < 50) SYNC(); a = a * 3 + b; b = b * 3 + get_local_id(0); }
}

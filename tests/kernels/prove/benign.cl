// A race that changes no value is tolerated where that is proved.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 | FileCheck %s

// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 --kernel same_value --no-benign-tolerance
// CHECK: same_value: verified
// CHECK: tolerated a race on found that changes no value, at line [[#@LINE+2]]
kernel void same_value(global int *found, global const float *in, float x) {
  if (in[get_global_id(0)] > x) *found = x * 2;
}
// CHECK: own_value: defect
kernel void own_value(global int *found) { *found = get_group_id(0); }
// CHECK: shifted_bytes: defect
kernel void shifted_bytes(global char *out) { vstore2((char2)(1, 2), 0, out + get_global_id(0)); }
// CHECK: unchanged: verified
kernel void unchanged(global int *cell) { int was = *cell; *cell = was; }
// CHECK: changed: defect
kernel void changed(global int *cell) { int was = *cell; *cell = was + 1; }
// CHECK: not_proved_equal: unknown
// CHECK: equal in every run, but are not proved equal
kernel void not_proved_equal(global float *out) { out[0] = (float)(get_global_id(0) + 1) * 0.0f; }

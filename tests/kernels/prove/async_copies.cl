// A copy is pending from any thread's call until the accessing thread's own wait.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 1 | FileCheck %s

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
// CHECK: double_buffered: verified
kernel void double_buffered(global const int *in, global int *out, local int *s, int n) {
  event_t ready = async_work_group_copy(s, in, 16, 0);
  for (int i = 0; i < n; ++i) {
    wait_group_events(1, &ready);
    ready = async_work_group_copy(s + (i + 1) % 2 * 16, in + 16 * i, 16, 0);
    out[get_local_id(0)] += s[i % 2 * 16 + get_local_id(0)];
    SYNC();
  }
  wait_group_events(1, &ready);
}
// CHECK: refilled_too_early: defect
kernel void refilled_too_early(global const int *in, global int *out, local int *s, int n) {
  for (int i = 0; i < n; ++i) {
    event_t ready = async_work_group_copy(s, in + 16 * i, 16, 0);
    wait_group_events(1, &ready);
    out[get_local_id(0)] += s[get_local_id(0)];
  }
}
// CHECK: waits_for_the_other: defect
kernel void waits_for_the_other(global const int *in, global int *out, local int *s, local int *t) {
  event_t first = async_work_group_copy(s, in, 16, 0);
  event_t second = async_work_group_copy(t, in + 100, 16, 0);
  wait_group_events(1, &first);
  SYNC();
  out[get_local_id(0)] = t[get_local_id(0)];
  wait_group_events(1, &second);
}

// A group must wait for each of its copies before it ends.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 2 > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=WORDING < %t
// WORDING: error: the kernel ends with a copy pending
// WORDING: starts this copy and never waits for it

#define FILL(s)                                                                                    \
  s[get_local_id(0)] = get_local_id(0);                                                            \
  barrier(CLK_LOCAL_MEM_FENCE)
#define OWN(out) (out + 64 * get_group_id(0))

// CHECK: waits: verified
kernel void waits(global int *out, local int *s) {
  FILL(s);
  event_t done = async_work_group_copy(OWN(out), s, 16, 0);
  wait_group_events(1, &done);
}
// CHECK: never_waits: defect
kernel void never_waits(global int *out, local int *s) {
  FILL(s);
  async_work_group_copy(OWN(out), s, 16, 0);
}
// CHECK: returns_early: defect
kernel void returns_early(global int *out, local int *s, int n) {
  FILL(s);
  event_t done = async_work_group_copy(OWN(out), s, 16, 0);
  if (n == 3)
    return;
  wait_group_events(1, &done);
}
// CHECK: one_event_for_all: verified
kernel void one_event_for_all(global int *out, local int *s) {
  FILL(s);
  event_t done = 0;
  for (int i = 0; i < 4; ++i)
    done = async_work_group_copy(OWN(out) + 16 * i, s, 16, done);
  wait_group_events(1, &done);
}
// CHECK: only_the_last_event: defect
kernel void only_the_last_event(global int *out, local int *s) {
  FILL(s);
  event_t done = 0;
  for (int i = 0; i < 4; ++i)
    done = async_work_group_copy(OWN(out) + 16 * i, s, 16, 0);
  wait_group_events(1, &done);
}
// CHECK: list_of_events: verified
kernel void list_of_events(global int *out, local int *s) {
  FILL(s);
  event_t done[4];
  for (int i = 0; i < 4; ++i)
    done[i] = async_work_group_copy(OWN(out) + 16 * i, s, 16, 0);
  wait_group_events(4, done);
}
// CHECK: short_list: defect
kernel void short_list(global int *out, local int *s) {
  FILL(s);
  event_t done[4];
  for (int i = 0; i < 4; ++i)
    done[i] = async_work_group_copy(OWN(out) + 16 * i, s, 16, 0);
  wait_group_events(3, done);
}
// CHECK: same_condition: verified
kernel void same_condition(global int *out, local int *s, int n) {
  FILL(s);
  event_t done;
  if (n > 0)
    done = async_work_group_copy(OWN(out), s, 16, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (n > 0)
    wait_group_events(1, &done);
}
// CHECK: each_iteration: verified
kernel void each_iteration(global const int *in, local int *s, int n) {
  for (int i = 0; i < n; ++i) {
    event_t done = async_work_group_copy(s, in + 16 * i, 16, 0);
    wait_group_events(1, &done);
  }
}
// CHECK: fetches_ahead: verified
kernel void fetches_ahead(global const int *in, local int *s, int n) {
  event_t next = async_work_group_copy(s, in, 16, 0);
  for (int i = 0; i < n; ++i) {
    wait_group_events(1, &next);
    next = async_work_group_copy(s + (i + 1) % 2 * 16, in + 16 * (i + 1), 16, 0);
  }
  wait_group_events(1, &next);
}
// CHECK: fetches_one_too_many: defect
kernel void fetches_one_too_many(global const int *in, local int *s, int n) {
  if (n < 1)
    return;
  event_t next = async_work_group_copy(s, in, 16, 0);
  for (int i = 0; i < n; ++i) {
    wait_group_events(1, &next);
    next = async_work_group_copy(s + (i + 1) % 2 * 16, in + 16 * (i + 1), 16, 0);
  }
}
// CHECK: rows_then_read: verified
kernel void rows_then_read(global const int *in, global int *out, int rows) {
  local int tile[8][16];
  for (int pass = 0; pass < 3; ++pass) {
    event_t done = async_work_group_copy(tile[0], in, 16, 0);
    for (int i = 1; i < min(rows, 8); ++i)
      done = async_work_group_copy(tile[i], in + 100 * i, 16, done);
    wait_group_events(1, &done);
    out[get_global_id(0)] += tile[3][get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
// CHECK: chain_is_cut: defect
kernel void chain_is_cut(global const int *in, global int *out, int rows) {
  local int tile[8][16];
  event_t done = async_work_group_copy(tile[0], in, 16, 0);
  for (int i = 1; i < min(rows, 8); ++i) {
    event_t none = 0;
    if (i == 5)
      done = none;
    done = async_work_group_copy(tile[i], in + 100 * i, 16, done);
  }
  wait_group_events(1, &done);
  out[get_global_id(0)] = tile[3][get_local_id(0)];
}
// CHECK: no_stride: unknown (unsupported)
kernel void no_stride(global const int *in, local int *s) {
  event_t done = async_work_group_strided_copy(s, in, 16, 0, 0);
  wait_group_events(1, &done);
}

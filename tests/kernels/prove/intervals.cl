// Barrier intervals cross back edges, branches and loops that do not run.
// RUN: %exits 1 %lockstep verify %s --block 16 --grid 1 | FileCheck %s

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
#define WRITE(v) s[get_local_id(0)] = (v) + 1000
#define READ() out[get_local_id(0)] += s[15 - get_local_id(0)]
// CHECK: both_barriers: verified
kernel void both_barriers(global int *out, local int *s, int n) {
  for (int i = 0; i < n; ++i) { WRITE(i); SYNC(); READ(); SYNC(); }
}
// CHECK: across_back_edge: defect
// CHECK: help: add barrier(CLK_LOCAL_MEM_FENCE) between line [[#@LINE+4]] and line [[#@LINE+3]] of the next iteration
kernel void across_back_edge(global int *out, local int *s, int n) {
  for (int i = 0; i < n; ++i) {
    WRITE(i); SYNC();
    READ();
  }
}
// CHECK: loop_runs: verified
kernel void loop_runs(global int *out, local int *s, int n) {
  WRITE(0);
  for (int i = 0; i <= max(n, 0) % 8; ++i) SYNC();
  READ();
}
// CHECK: loop_may_not_run: defect
kernel void loop_may_not_run(global int *out, local int *s, int n) {
  WRITE(0);
  for (int i = 0; i < n; ++i) SYNC();
  READ();
}
// CHECK: either_branch: verified
kernel void either_branch(global int *out, local int *s, int n) {
  WRITE(0);
  if (n > 3) SYNC();
  if (n <= 3) SYNC();
  READ();
}
// CHECK: neither_branch: defect
kernel void neither_branch(global int *out, local int *s, int n) {
  WRITE(0);
  if (n > 3) SYNC();
  if (n < 3) SYNC();
  READ();
}
// CHECK: skipped_iterations: defect
kernel void skipped_iterations(global int *out, local int *s) {
  for (int i = 0; i < 9; ++i) {
    if (i == 1) { SYNC(); WRITE(i); }
    if (i == 7) READ();
  }
}
// CHECK: barrier_in_between: verified
kernel void barrier_in_between(global int *out, local int *s) {
  for (int i = 0; i < 9; ++i) {
    if (i == 1) WRITE(i);
    SYNC();
    if (i == 7) READ();
  }
}
// CHECK: wrong_flag: defect
// CHECK: does not order local memory: add CLK_LOCAL_MEM_FENCE
kernel void wrong_flag(global int *out, local int *s) { WRITE(0); barrier(CLK_GLOBAL_MEM_FENCE); READ(); }

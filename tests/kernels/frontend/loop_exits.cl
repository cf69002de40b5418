// A barrier that a break or a return follows is still in its loop.
// RUN: %exits 1 %lockstep verify %s --block 4 --grid 1 -cl-std=CL2.0 | FileCheck %s

#define ID ((int)get_local_id(0))
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

// CHECK: leaves_together: verified
kernel void leaves_together(local int *s, global int *out, int n) {
  for (int i = 0; i < 8; ++i) {
    s[ID] = i;
    if (i == n) {
      SYNC();
      out[ID] = s[ID ^ 1];
      break;
    }
  }
}
// CHECK: leaves_apart: defect
kernel void leaves_apart(void) {
  for (int i = 0; i < 8; ++i)
    if (i == ID) {
      SYNC();
      break;
    }
}
// CHECK: after_the_loop: verified
kernel void after_the_loop(void) {
  for (int i = 0; i < 8; ++i)
    if (i == ID)
      break;
  SYNC();
}
int sum(int x) { return work_group_reduce_add(x); }
// CHECK: returns_apart: defect
kernel void returns_apart(global int *out) {
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      if (i == ID / 2) {
        out[ID] = sum(j);
        return;
      }
}
#define SEARCH_THEN_SYNC()                                                                         \
  for (int i = 0; i < ID; ++i) {                                                                   \
  }                                                                                                \
  SYNC()
// CHECK: after_it_in_a_macro: verified
kernel void after_it_in_a_macro(void) { SEARCH_THEN_SYNC(); }

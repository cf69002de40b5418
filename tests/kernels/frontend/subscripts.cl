// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=check-index

typedef struct {
  int head[4];
  int tail[1];
} Record;

kernel void two_dimensions(int i, int j) {
  local int tile[4][8];
  tile[i][j] = 0;
}

kernel void constants(void) {
  local int tile[4][8];
  tile[3][7] = 0;
  tile[0][8] = 0;
}

kernel void members(global Record *r, int i) { r->head[i] = r->tail[i]; }

kernel void only_an_address(global int *out, int i) {
  local int a[4];
  *out = (&a[i])[-1];
}

kernel void promoted_array(void) {
  int a[2][2];
  a[0][2] = 1;
}

kernel void whole_elements(int i, global Record *r) {
  local Record all[3];
  all[i] = *r;
}

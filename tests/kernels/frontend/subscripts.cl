// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=check-index

typedef struct {
  int head[4];
  int tail[1];
} Record;

// CHECK-LABEL: kernel two_dimensions{{$}}
// CHECK: object @tile: local variable [4 x [8 x i32]], 128 bytes
// CHECK: check-index [4]
// CHECK-NEXT: check-index [8]
// CHECK-NEXT: store {{.*}} ; two_dimensions:[[@LINE+3]]:3
kernel void two_dimensions(int i, int j) {
  local int tile[4][8];
  tile[i][j] = 0;
}

// CHECK-LABEL: kernel constants{{$}}
// CHECK: store
// CHECK-NEXT: check-index [8] 8
// CHECK-NEXT: store
kernel void constants(void) {
  local int tile[4][8];
  tile[3][7] = 0;
  tile[0][8] = 0;
}

// CHECK-LABEL: kernel members{{$}}
// CHECK: load
// CHECK: check-index [4]
// CHECK-NEXT: store
kernel void members(global Record *r, int i) { r->head[i] = r->tail[i]; }

// CHECK-LABEL: kernel only_an_address{{$}}
// CHECK: load
kernel void only_an_address(global int *out, int i) {
  local int a[4];
  *out = (&a[i])[-1];
}

// CHECK-LABEL: kernel promoted_array{{$}}
// CHECK: check-index [2] 2
kernel void promoted_array(void) {
  int a[2][2];
  a[0][2] = 1;
}

// CHECK-LABEL: kernel whole_elements{{$}}
// CHECK: check-index [3]
// CHECK-COUNT-5: store
kernel void whole_elements(int i, global Record *r) {
  local Record all[3];
  all[i] = *r;
}

// CHECK-LABEL: kernel array_beside_scalars{{$}}
// CHECK: object @s.values: private variable [4 x i32]
// CHECK: check-index [4]
// CHECK: store @out,
kernel void array_beside_scalars(global int *out, int i) {
  struct { global int *to; int values[4]; } s = {out};
  *s.to = s.values[i];
}

// CHECK-LABEL: kernel lane{{$}}
// CHECK: check-index [2]
kernel void lane(global int *out, int2 v, int i) { *out = v[i]; }

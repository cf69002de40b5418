// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=unsupported
#include <mma.h>
using namespace nvcuda::wmma;

// A lane has 16 bytes of a tile of halves, and 32 of one of floats.
// CHECK-LABEL: kernel product{{$}}
// CHECK: warp ballot pure i32 -1, false
// CHECK-COUNT-4: load any-lane i64
// CHECK-NOT: {{load any-lane|ballot}}
// CHECK-COUNT-4: store any-lane
// CHECK-NOT: store any-lane
__global__ void product(const half *a, const half *b, float *c) {
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  sum.x[0] = 0;
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c, sum, 16, mem_row_major);
}

// CHECK-LABEL: kernel rows{{$}}
// CHECK: pointer-add [16] pointer @s
// CHECK: warp ballot
// CHECK: ult i1 {{.*}}, 16
// CHECK-COUNT-2: load any-lane i64
// CHECK: opaque "an element of a matrix fragment"
__global__ void rows(int *p) {
  __shared__ int4 s[16];
  int a, b;
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.b16 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "l"(s + threadIdx.x));
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+r"(p[0]), "+r"(p[1]) : "r"(a), "r"(b));
}

// RUN: %dump-ir %s | FileCheck %s
// RUN: %exits 1 %lockstep verify %s --block 32 --grid 1 | FileCheck %s --check-prefix=VERDICT
#include <initializer_list>

// CHECK-LABEL: kernel pointers{{$}}
// CHECK-NOT: {{private|loop}}
// VERDICT: pointers: verified
__global__ void pointers(int *p, int *q) {
  int *rows[2][2];
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 2; ++j)
      rows[i][j] = (i == 0 ? p : q) + 32 * j;
  for (int k = 0; k < 4; ++k)
    rows[k / 2][k % 2][threadIdx.x] = k;
}

// CHECK-LABEL: kernel listed{{$}}
// CHECK-NOT: {{private|loop}}
// VERDICT: listed: defect
// VERDICT: race on p[
__global__ void listed(int *p, int n) {
  int found = 0;
  for (const int start : {0, 32, 63}) {
    p[start + threadIdx.x] = threadIdx.x;
    if (++found == n)
      break;
  }
  p[100 + threadIdx.x] = found;
}

// An array of plain data is not worth unrolling for.
// CHECK-LABEL: kernel data{{$}}
// CHECK: object @sums: private
// CHECK: heads loop
// VERDICT: data: verified
__global__ void data(int *p) {
  int sums[4];
  for (int i = 0; i < 4; ++i)
    sums[i] = i;
  for (int i = 0; i < 4; ++i)
    p[4 * threadIdx.x + i] = sums[i];
}

// CHECK-LABEL: kernel overrun{{$}}
// VERDICT: overrun: defect
// VERDICT: [out-of-bounds]
__global__ void overrun(int *p) {
  int offsets[2];
  for (int i = 0; i <= 2; ++i)
    offsets[i] = 32 * i;
  p[offsets[1] + threadIdx.x] = 1;
}

__device__ constexpr int log2Of(int n) { return n == 1 ? 0 : 1 + log2Of(n / 2); }

// CHECK-LABEL: kernel recursion{{$}}
// CHECK: store {{.*}}, 6
// VERDICT: recursion: verified
__global__ void recursion(int *p) { p[threadIdx.x] = log2Of(64); }

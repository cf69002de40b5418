// The conditions that a kernel takes for granted, and bugs that none may excuse.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

#include <cassert>

// CHECK: tensor: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}step >= 4 && row >= {{width \* step|step \* width}} && plane >= gridDim.x * row
__global__ void tensor(char *out, int width, size_t step, size_t row, size_t plane) {
  for (int x = threadIdx.x; x < width; x += blockDim.x)
    *(float *)(out + blockIdx.y * plane + blockIdx.x * row + x * step) += 1;
}
// CHECK: outermost_first: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}row >= width && plane >= gridDim.x * row
__global__ void outermost_first(float *out, int plane, int row, int width) {
  for (int x = threadIdx.x; x < width; x += blockDim.x) out[blockIdx.y * plane + blockIdx.x * row + x] += 1;
}
// CHECK: one_too_many: defect
__global__ void one_too_many(float *out, int width) {
  for (int x = threadIdx.x; x <= width; x += blockDim.x) out[blockIdx.x * width + x] += 1;
}
// CHECK: forgets_the_plane: defect
__global__ void forgets_the_plane(const float *in, float *out, int row, int width) {
  for (int x = threadIdx.x; x < width; x += blockDim.x) out[blockIdx.x * row + x] += in[blockIdx.y];
}
// CHECK: divided_by_hand: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{(width >= 1 && )?}}pitch >= width
__global__ void divided_by_hand(float *out, int width, int pitch) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = i / width;
  out[y * pitch + (i - y * width)] += 1;
}

// CHECK: interleaved: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}(blockDim.x & (blockDim.x - 1)) == 0
__global__ void interleaved(float *out) {
  __shared__ float sums[1024];
  sums[threadIdx.x] = threadIdx.x;
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * step) == 0) {
      assert(threadIdx.x + step < blockDim.x);
      sums[threadIdx.x] += sums[threadIdx.x + step];
    }
  }
}

// CHECK: small_table: unknown (needs-precondition)
// CHECK-NEXT: proved if: n <= 48
__global__ void small_table(const float *in, int n) {
  __shared__ float table[48];
  for (int i = threadIdx.x; i < n; i += blockDim.x) table[i] = in[i];
}
// CHECK: asserts_a_mode: unknown (needs-precondition)
// CHECK-NEXT: proved if: mode <= 1
__global__ void asserts_a_mode(unsigned mode) { assert(mode < 2); }

// CHECK: rejects_a_mode: unknown (needs-precondition)
// CHECK-NEXT: proved if: mode <= 1
__global__ void rejects_a_mode(unsigned mode) { if (mode > 1) assert(false); }
// CHECK: asserts_under_a_guard: defect
__global__ void asserts_under_a_guard(int rows, int columns) {
  int count = 0;
  for (int y = 0; y < rows; ++y)
    for (int x = y; x < columns; ++x) ++count;
  if (rows > 0 && columns > 0) __assert(count == rows * columns);
}
// CHECK: asserts_as_c_does: defect
__global__ void asserts_as_c_does(int rows, int columns) {
  int count = 0;
  for (int y = 0; y < rows; ++y)
    for (int x = y; x < columns; ++x) ++count;
  if (rows > 0 && columns > 0) assert(count == rows * columns);
}

// CHECK: scatter: unknown (needs-precondition)
// CHECK-NEXT: proved if: __distinct(to)
__global__ void scatter(const int *to, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[to[i]] = i;
}
// CHECK: histogram: defect
__global__ void histogram(const int *bin, int *counts) { counts[bin[blockIdx.x * blockDim.x + threadIdx.x]] += 1; }

// A loop that ran once would be safe.
// CHECK: tile_reused: defect
__global__ void tile_reused(const float *in, float *out, int n) {
  __shared__ float tile[64];
  float sum = 0;
  for (int k = 0; k < n; k += 64) {
    tile[threadIdx.x] = in[k + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 64; ++j) sum += tile[j];
  }
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
// So would a single warp.
// CHECK: warps_not_joined: defect
__global__ void warps_not_joined(const int *in, int *out) {
  __shared__ int sums[32];
  const int sum = __reduce_add_sync(~0u, in[threadIdx.x]);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  if (threadIdx.x < blockDim.x / 32) atomicAdd(out, sums[threadIdx.x]);
}
// And a shift that left each thread its own cell.
// CHECK: rotates: defect
__global__ void rotates(const float *in, float *out, int shift) {
  __shared__ float tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  out[blockIdx.x * blockDim.x + threadIdx.x] = tile[(threadIdx.x + shift) & 255];
}

// A loop that can never repeat need not.
// CHECK: one_item_each: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}step >= 1
__global__ void one_item_each(float *out, int step) {
  for (int item = 0; item < 1; ++item) out[(int)(blockIdx.x * blockDim.x + threadIdx.x + item) * step] += 1;
}

// CHECK: square_tile: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{blockDim.[xy] <= 16 && blockDim.[xy] <= 16}}
__global__ void square_tile() {
  __shared__ float tile[16][16];
  tile[threadIdx.y][threadIdx.x] = threadIdx.x;
}

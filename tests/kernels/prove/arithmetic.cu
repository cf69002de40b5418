// Wrap is exact, but for a 32-bit index that only a huge size can wrap.
// RUN: %exits 1 %lockstep verify %s --block 256 --grid 1024 | FileCheck %s

// RUN: %exits 1 %lockstep verify %s --block 256 --grid 1024 --kernel signed_rows --strict-overflow
// CHECK: signed_rows: verified for width <= 2099201
__global__ void signed_rows(char *out, int width) {
  int row = blockIdx.x, col = threadIdx.x;
  if (col < width) out[row * width + col] += 1;
}
// CHECK: unsigned_rows: verified for width <= 4198403
__global__ void unsigned_rows(char *out, unsigned width) {
  if (threadIdx.x < width) out[blockIdx.x * width + threadIdx.x] += 1;
}
// CHECK: wraps_for_any_size: defect
// CHECK-NEXT: race
__global__ void wraps_for_any_size(char *out, unsigned n) {
  if (n > 100) out[blockIdx.x * 0x800000u + threadIdx.x] += 1;
}
// CHECK: narrow_wrap: defect
__global__ void narrow_wrap(char *out, unsigned width) {
  if (threadIdx.x < width && blockIdx.x < 2) out[(unsigned short)(blockIdx.x * width + threadIdx.x)] += 1;
}
// CHECK: below_zero: defect
__global__ void below_zero(char *out, unsigned n) {
  if (n - 1 > n) out[0] += 1;
}
// CHECK: overflows_anyway: defect
// CHECK-NEXT: signed overflow
__global__ void overflows_anyway(char *out, int offset) {
  out[(int)blockIdx.x * 0x400000 + (int)threadIdx.x + offset] += 1;
}
// CHECK: rounds_toward_zero: defect
__global__ void rounds_toward_zero(char *out) {
  if (blockIdx.x == 0) out[300 + (2 * (int)threadIdx.x - 255) / 2] += 1;
}
// CHECK: rounds_down: verified
__global__ void rounds_down(char *out) {
  if (blockIdx.x == 0) out[300 + ((2 * (int)threadIdx.x - 255) >> 1)] += 1;
}
// CHECK: swizzle: verified
__global__ void swizzle(int *out) {
  __shared__ int tile[16][16];
  tile[threadIdx.x / 16][(threadIdx.x % 16) ^ (threadIdx.x / 16)] = threadIdx.x;
}
// CHECK: swizzle_with_or: defect
__global__ void swizzle_with_or(int *out) {
  __shared__ int tile[16][16];
  tile[threadIdx.x / 16][(threadIdx.x % 16) | (threadIdx.x / 16)] = threadIdx.x;
}
// A bound that ordinary seeds exceed would hide this.
// CHECK: seeded_hash: defect
__global__ void seeded_hash(unsigned seed) {
  __shared__ int bins[256];
  int hash = seed * 1103515245u + 12345u;
  atomicAdd(&bins[hash % 256], 1);
}
// CHECK: sentinel_is_no_index: defect
__global__ void sentinel_is_no_index(int *out, unsigned skip) {
  if ((int)skip == -1) out[0] = threadIdx.x;
}
// CHECK: overflows_on_any_data: defect
__global__ void overflows_on_any_data(char *out, const int *in) {
  out[((in[threadIdx.x] & 3) + 2) * 0x40000000] = 1;
}

// A flat index that is taken apart by open sizes and put together again.
// RUN: %exits 1 %lockstep verify %s --block 128 --assume 'w >= 1 && h >= 1 && d >= 1' | FileCheck %s

#define INDEX (blockIdx.x * (long)blockDim.x + threadIdx.x)

// CHECK: by_remainders: verified
__global__ void by_remainders(float *out, long w, long h, long d) {
  const long i = INDEX;
  const long x = i % w, y = i / w % h, z = i / (w * h) % d;
  if (i < w * h * d) out[(x * h + y) * d + z] += 1;
}
// CHECK: by_remainders_one_too_many: defect
__global__ void by_remainders_one_too_many(float *out, long w, long h, long d) {
  const long i = INDEX;
  const long x = i % w, y = i / w % h, z = i / (w * h) % d;
  if (i <= w * h * d) out[(x * h + y) * d + z] += 1;
}
// CHECK: by_subtraction: verified
__global__ void by_subtraction(float *out, long w, long h, long d) {
  const long i = INDEX, z = i / (w * h), y = (i - z * w * h) / w, x = i - z * w * h - y * w;
  if (i < w * h * d) out[(y * w + x) * d + z] += 1;
}
// CHECK: by_subtraction_with_no_guard: {{defect|unknown}}
__global__ void by_subtraction_with_no_guard(float *out, long w, long h, long d) {
  const long i = INDEX, z = i / (w * h), y = (i - z * w * h) / w, x = i - z * w * h - y * w;
  out[(y * w + x) * d + z] += 1;
}
// CHECK: drops_a_digit: defect
__global__ void drops_a_digit(float *out, long w, long h, long d) {
  const long i = INDEX;
  if (i < w * h * d) out[i % w * h + i / w % h] += 1;
}
// CHECK: behind_the_results: verified
__global__ void behind_the_results(float *out, long w, long h, long d) {
  const long part = blockIdx.x / w, column = blockIdx.x % w;
  if (part >= h || threadIdx.x != 0) return;
  for (long step = 0; step < d / h; ++step) out[(part * (d / h) + step) * w + column] += 1;
  out[d * w + blockIdx.x] += 1;
}
// CHECK: among_the_results: {{defect|unknown}}
__global__ void among_the_results(float *out, long w, long h, long d) {
  const long part = blockIdx.x / w, column = blockIdx.x % w;
  if (part >= h || threadIdx.x != 0) return;
  for (long step = 0; step < d / h; ++step) out[(part * (d / h) + step) * w + column] += 1;
  out[d * w + blockIdx.x - 1] += 1;
}
// CHECK: remainder_by_hand: verified
__global__ void remainder_by_hand(float *out, long w, long h, long d) {
  const long i = INDEX, y = i / w;
  if (y < h) out[(i - y * w) * h + y] += nanf("");
}
// CHECK: remainder_by_another_size: {{defect|unknown}}
__global__ void remainder_by_another_size(float *out, long w, long h, long d) {
  const long i = INDEX, y = i / w;
  if (y < h) out[(i - y * d) * h + y * h] += 1;
}
// CHECK: joined: verified
// CHECK: needs up to n elements
__global__ void joined(float *out, long n, long w, long h, long d) {
  const long i = INDEX, x = i % w, y = i / w % h, z = i / w / h % d, batch = i / w / h / d;
  if (i < n) out[x + y * w + z * w * h + batch * w * h * d] += 1;
}
// CHECK: joined_by_another_size: defect
__global__ void joined_by_another_size(float *out, long w, long h, long d) {
  const long i = INDEX, x = i % w, y = i / w % h, z = i / w / h;
  if (i < w * h * d) out[x + w * (y + (h - 1) * z)] += 1;
}
// CHECK: joined_with_a_digit_twice: {{defect|unknown \(unproved\)}}
__global__ void joined_with_a_digit_twice(float *out, long w, long h, long d) {
  const long i = INDEX;
  if (i < w * h * d) out[2 * (i % w) + w * (i / w)] += 1;
}

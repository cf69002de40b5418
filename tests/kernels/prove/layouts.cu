// Conditions on strides, offsets and widths that a kernel's addresses call for.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

// CHECK: strided_copy: unknown (needs-precondition)
// CHECK-NEXT: proved if: w >= 1 && h >= 1 && row >= w && plane >= h * row
__global__ void strided_copy(float *out, long w, long h, long row, long plane) {
  const long i = blockIdx.x * (long)blockDim.x + threadIdx.x;
  out[i % w + i / w % h * row + i / (w * h) * plane] += 1;
}
// CHECK: either_way: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}(transposed != 0) || (ld >= m)) && ((transposed == 0) || (ld >= n))
__global__ void either_way(float *out, int m, int n, int ld, int transposed) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < m && y < n) out[transposed ? x * ld + y : y * ld + x] += 1;
}
// CHECK: depth_in_a_loop: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}row >= w && plane >= h * row
__global__ void depth_in_a_loop(float *out, int w, int h, int d, int row, int plane) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h)
    for (int z = 0; z < d; ++z) out[z * plane + y * row + x] += 1;
}
// CHECK: product_of_sizes: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}rows * columns >= n
__global__ void product_of_sizes(float *out, int n, int rows, int columns) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[blockIdx.x * rows * columns + i] += 1;
}
// CHECK: two_sections: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}sums >= gridDim.x * n
__global__ void two_sections(float *out, int n, int sums) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[blockIdx.x * n + i] += 1;
  if (threadIdx.x == 0) out[sums + blockIdx.x] += 1;
}
// CHECK: short_factors: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}w <= 16777215
__global__ void short_factors(float *out, unsigned w, unsigned h) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x < w && y < h) out[__umul24(y, w) + x] += 1;
}
// CHECK: pairs: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}(w % 2) == 0
__global__ void pairs(float *out, long w, long h) {
  const long x = 2 * (blockIdx.x * (long)blockDim.x + threadIdx.x);
  if (x >= w || blockIdx.y >= h) return;
  out[(blockIdx.z * h + blockIdx.y) * w + x] += 1;
  out[(blockIdx.z * h + blockIdx.y) * w + x + 1] += 1;
}
// CHECK: overlapping_pairs: defect
__global__ void overlapping_pairs(float *out, long w, long h) {
  const long x = 2 * (blockIdx.x * (long)blockDim.x + threadIdx.x);
  if (x >= w || blockIdx.y >= h) return;
  out[(blockIdx.z * h + blockIdx.y) * w + x] += 1;
  out[(blockIdx.z * h + blockIdx.y) * w + x + 2] += 1;
}
// CHECK: exchange: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}(n & (n - 1)) == 0
__global__ void exchange(unsigned n) {
  __shared__ int keys[256];
  if (n > 256 || blockDim.x != 128) return;
  for (unsigned stride = n / 2; stride > 0; stride /= 2) {
    const unsigned at = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
    __syncthreads();
    keys[at] += keys[at + stride]++;
  }
}
// CHECK: exchange_with_no_barrier: defect
__global__ void exchange_with_no_barrier(unsigned n) {
  __shared__ int keys[256];
  if (n > 256 || blockDim.x != 128) return;
  for (unsigned stride = n / 2; stride > 0; stride /= 2) {
    const unsigned at = 2 * threadIdx.x - (threadIdx.x & (stride - 1));
    keys[at] += keys[at + stride]++;
  }
}
// CHECK: wider_of_two: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}pitch >= w + 1
__global__ void wider_of_two(float *out, int w, int pitch) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < w) out[blockIdx.y * pitch + (x < 7 ? x : x + 1)] += 1;
}
// CHECK: wider_than_the_row: defect
__global__ void wider_than_the_row(float *out, int w) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < w) out[blockIdx.y * w + (x < 7 ? x : x + 1)] += 1;
}
// CHECK: one_mode_is_broken: {{defect|unknown \(unproved\)}}
__global__ void one_mode_is_broken(float *out, int rows, int columns, bool transposed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % columns, y = i / columns;
  if (i < rows * columns) out[transposed ? x * rows + y : y * (columns - 1) + x] += 1;
}
// CHECK: transposes_in_place: {{defect|unknown \(unproved\)}}
__global__ void transposes_in_place(float *data, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns) data[i % columns * rows + i / columns] = data[i];
}
// CHECK: reverses_in_place: defect
__global__ void reverses_in_place(float *data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = data[n - 1 - i];
}
// A block of 128 would not race, but would read what nobody wrote.
// CHECK: reverses_with_no_barrier: defect
// CHECK-NEXT: race on tile
__global__ void reverses_with_no_barrier(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = tile[255 - threadIdx.x];
}
// CHECK: lock_with_no_fence: defect
__global__ void lock_with_no_fence(int *lock, int *total) {
  if (threadIdx.x != 0) return;
  while (atomicCAS(lock, 0, 1) != 0) {}
  *total += 1;
  atomicExch(lock, 0);
}
// CHECK: two_planes: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}second >= {{w \* h|h \* w}}
__global__ void two_planes(float *out, int w, int h, int second) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  if (x >= w || y >= h) return;
  out[y * w + x] += 1;
  out[second + y * w + x] += 1;
}
// Its witness needs sizes that fit together, and no condition on them excuses it.
// CHECK: steps_with_one_barrier{{.*}}: defect
__global__ void steps_with_one_barrier(const float *in, float *out, int batches, int steps, int width, int heads) {
  __shared__ float keys[64];
  const int first = blockIdx.x / heads * (steps / batches) * width + blockIdx.x % heads * 64 + threadIdx.x;
  for (int at = first; at < first + steps / batches * width; at += width) {
    keys[threadIdx.x] = in[at];
    __syncthreads();
    out[at] = keys[63 - threadIdx.x];
  }
}
void launch(const float *in, float *out, int batches, int steps, int width, int heads) {
  if (width % heads == 0 && width / heads == 64)
    steps_with_one_barrier<<<batches * heads, 64>>>(in, out, batches, steps, width, heads);
}
// No sample has a step of 0 and work to do.
// CHECK: strided_vector: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}step >= 1
// CHECK: without that condition: {{.*}} race
__global__ void strided_vector(float *out, int n, int step) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i * step] += 1;
}

// The sizes of the block and the grid, and how they are tied to arguments.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
#include <cassert>
#include <cmath>

#define TILE(name)                                                                                 \
  __global__ void name(int *out) {                                                                 \
    __shared__ int tile[8][32];                                                                    \
    tile[threadIdx.y][threadIdx.x] = 1;                                                            \
  }

// CHECK: constructed [sizes.cu:[[#@LINE+7]]]: verified
// CHECK-NEXT: assumes: the launch is that at sizes.cu:[[#@LINE+6]] (block 32,8; grid 4)
TILE(constructed)
// CHECK: assigned [sizes.cu:[[#@LINE+6]]]: defect
TILE(assigned)
void members(int *out) {
  dim3 block(32, 8);
  constructed<<<4, block>>>(out);
  block.y += 1;
  assigned<<<4, block>>>(out);
}

// CHECK: listed [sizes.cu:{{.*}}, block 16]: verified
// CHECK: listed [sizes.cu:{{.*}}, block 32]: verified
// CHECK: listed [sizes.cu:{{.*}}, block 64]: defect
TILE(listed)
// CHECK: doubled [sizes.cu:{{.*}}, block 8]: verified
// CHECK: doubled [sizes.cu:{{.*}}, block 16]: verified
// CHECK: doubled [sizes.cu:{{.*}}, block 32]: verified
// CHECK-NOT: doubled
TILE(doubled)
void lists(int *out, int n) {
  for (int size : {16, 32, 64})
    listed<<<1, size>>>(out);
  int threads = 8;
  while (threads < n && threads < 32)
    threads *= 2;
  doubled<<<1, threads>>>(out);
}

// Equal launches are one, and too many are joined into one that covers them.
// CHECK: twice [sizes.cu:[[#@LINE+7]],[[#@LINE+8]]]: verified
TILE(twice)
// CHECK: many [sizes.cu:{{[0-9]+}}]: verified
TILE(many)
// CHECK: manyTooLarge [sizes.cu:{{[0-9]+}}]: {{unknown|defect}}
TILE(manyTooLarge)
void merged(int *out) {
  twice<<<1, 32>>>(out);
  twice<<<1, 32>>>(out);
  for (int size = 21; size <= 32; ++size) {
    many<<<1, size>>>(out);
    manyTooLarge<<<1, size + 1>>>(out);
  }
}

#define COVERS(name)                                                                               \
  __global__ void name(int n) { assert((long long)gridDim.x * blockDim.x >= n); }
template <class T> T ceilDiv(T a, T b) { return (a + b - 1) / b; }

// CHECK: roundedUp [{{.*}}]: verified
// CHECK-NEXT: (block 256; grid *; gridDim.x == (n + 255) / 256)
COVERS(roundedUp)
// CHECK: roundedDown [{{.*}}]: {{unknown|defect}}
COVERS(roundedDown)
// CHECK: anyBlock [{{.*}}]: verified
COVERS(anyBlock)
// CHECK: byDouble [{{.*}}]: verified
COVERS(byDouble)
// A float cannot hold every int.
// CHECK: byFloat [{{.*}}]: {{unknown|defect}}
COVERS(byFloat)
// CHECK: fromWide [{{.*}}]: verified
// CHECK: assumes: the host loses no bits in passing
// RUN: %lockstep verify %s --kernel fromWide --strict-overflow | FileCheck %s --check-prefix=STRICT
// STRICT: n == (int32_t)host::wide
// STRICT-NOT: loses no bits
COVERS(fromWide)
void grids(int n, int threads, long long wide) {
  roundedUp<<<ceilDiv(n, 256), 256>>>(n);
  roundedDown<<<n / 256, 256>>>(n);
  anyBlock<<<ceilDiv(n, threads), threads>>>(n);
  byDouble<<<std::ceil(n / 256.0), 256>>>(n);
  byFloat<<<std::ceil(n / 256.0f), 256>>>(n);
  fromWide<<<(wide + 255) / 256, 256>>>(wide);
}

struct Image {
  int width;
  int pitch;
  float *pixels;
};
#define FILL(name)                                                                                 \
  __global__ void name(Image image) {                                                              \
    if (threadIdx.x < image.width)                                                                 \
      image.pixels[blockIdx.x * image.pitch + threadIdx.x] = blockIdx.x;                           \
  }
// CHECK: padded [{{.*}}]: verified
FILL(padded)
// CHECK: squeezed [{{.*}}]: defect
FILL(squeezed)
void structs(float *pixels, int width) {
  if (width < 1 || width > 64)
    return;
  Image image{width, width + 1, pixels};
  padded<<<4, 64>>>(image);
  image.pitch = width - 1;
  squeezed<<<4, 64>>>(image);
}

// A value of the host that ties two arguments together is part of a witness.
// CHECK: tied [{{.*}}]: {{unknown|defect}}
// CHECK: input: {{.*}}host::size =
__global__ void tied(int half, int third) { assert(half <= third); }
void hostValue(int size) { tied<<<1, 1>>>(size / 2, size / 3); }

// CHECK: bounded: verified
// CHECK-NEXT: assumes: a block has at most 64 threads, as __launch_bounds__ says
__global__ void __launch_bounds__(64) bounded() {
  __shared__ int row[64];
  row[threadIdx.x] = 1;
}
// CHECK: looselyBounded: {{unknown|defect}}
__global__ void __launch_bounds__(65) looselyBounded() {
  __shared__ int row[64];
  row[threadIdx.x] = 1;
}

// Clang takes a lambda for device code too, and gives its launches another form.
// CHECK: inLambda [{{.*}}]: verified
// CHECK-NEXT: (block 32,8; grid 5)
TILE(inLambda)
void lambda(int *out) {
  [=](auto rows) { inLambda<<<5, dim3(32, rows)>>>(out); }(8);
}

// Lengths of buffers, dynamic shared memory, and pointers into one buffer.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s
#include <cstdlib>

#define WRITE(name, guard)                                                                         \
  __global__ void name(float *out, int n) {                                                        \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                           \
    if (guard)                                                                                     \
      out[i] = 1;                                                                                  \
  }

// CHECK: guarded [{{.*}}]: verified
// CHECK-NEXT: out has n * 4 bytes
// CHECK-NOT: not checked
WRITE(guarded, i < n)
// CHECK: unguarded [{{.*}}]: {{defect|unknown \(needs-precondition\)}}
// CHECK: out-of-bounds write of out
WRITE(unguarded, true)
void open(int n) {
  float *out;
  cudaMalloc(&out, n * sizeof(float));
  guarded<<<(n + 63) / 64, 64>>>(out, n);
  unguarded<<<(n + 63) / 64, 64>>>(out, n);
}

// CHECK: secondHalf [{{.*}}]: verified
// CHECK-NEXT: out starts 256 bytes into its buffer
WRITE(secondHalf, true)
// CHECK: pastTheEnd [{{.*}}]: defect
WRITE(pastTheEnd, true)
void offsets() {
  float *out;
  cudaMalloc((void **)&out, 128 * sizeof(float));
  secondHalf<<<1, 64>>>(out + 64, 0);
  pastTheEnd<<<1, 64>>>(&out[65], 0);
}

// Neither an index from a buffer nor a size that was not followed is held against a length.
// CHECK: gathers [{{.*}}]: verified
// CHECK: bounds of in were not checked
__global__ void gathers(float *out, const float *in, const int *index) {
  out[threadIdx.x] = in[index[threadIdx.x]];
}
// CHECK: sizedElsewhere [{{.*}}]: verified
// CHECK: bounds of out were not checked
WRITE(sizedElsewhere, true)
int blocksFor(int);
void unknowns(const int *index) {
  float *out, *in;
  cudaMalloc(&out, 256);
  cudaMalloc(&in, 256);
  gathers<<<1, 64>>>(out, in, index);
  sizedElsewhere<<<blocksFor(64), 32>>>(out, 0);
}

#define STAGE(name)                                                                                \
  __global__ void name() {                                                                         \
    extern __shared__ double row[];                                                                \
    row[threadIdx.x] = 1;                                                                          \
  }
// CHECK: enoughShared [{{.*}}]: verified
// CHECK-NOT: not checked
STAGE(enoughShared)
// CHECK: tooLittleShared [{{.*}}]: defect
STAGE(tooLittleShared)
// CHECK: noShared [{{.*}}]: defect
STAGE(noShared)
void shared(int threads) {
  enoughShared<<<1, threads, threads * sizeof(double)>>>();
  tooLittleShared<<<1, threads, threads * sizeof(float)>>>();
  noShared<<<1, 32>>>();
}

#define COPY(name, from)                                                                           \
  __global__ void name(float *out, const float *in) { out[threadIdx.x] = in[from] + 1; }
// CHECK: apart [{{.*}}]: verified
// CHECK: assumes: out and in do not overlap
COPY(apart, threadIdx.x + 1)
// CHECK: inPlace [{{.*}}]: verified
// CHECK-NEXT: in == out
// CHECK-NOT: overlap
COPY(inPlace, threadIdx.x)
// CHECK: shiftedInPlace [{{.*}}]: defect
// CHECK: memory: out[*]
// CHECK-NOT: in[*]
// CHECK: in == out
COPY(shiftedInPlace, threadIdx.x + 1)
// CHECK: halves [{{.*}}]: verified
// CHECK-NOT: overlap
COPY(halves, threadIdx.x)
// CHECK: overlapping [{{.*}}]: defect
COPY(overlapping, threadIdx.x)
// CHECK: sometimesInPlace [{{.*}}]: defect
COPY(sometimesInPlace, threadIdx.x + 1)
void aliases(float *a, float *b, bool same) {
  apart<<<1, 32>>>(a, b);
  inPlace<<<1, 32>>>(a, a);
  shiftedInPlace<<<1, 32>>>(a, a);
  halves<<<1, 32>>>(a, a + 32);
  overlapping<<<1, 32>>>(a, a + 31);
  sometimesInPlace<<<1, 32>>>(a, same ? a : b);
}

struct Pair {
  float *out;
  const float *in;
};
// CHECK: inStruct [{{.*}}]: defect
__global__ void inStruct(Pair pair) { pair.out[threadIdx.x] = pair.in[threadIdx.x + 1] + 1; }
#define OPTIONAL(name)                                                                             \
  __global__ void name(int *total) {                                                               \
    if (total != nullptr)                                                                          \
      *total = threadIdx.x;                                                                        \
  }
// CHECK: leftOut [{{.*}}]: verified
OPTIONAL(leftOut)
// CHECK: passed [{{.*}}]: defect
OPTIONAL(passed)
void others(float *a, int *total) {
  inStruct<<<1, 32>>>({a, a});
  leftOut<<<1, 32>>>(nullptr);
  passed<<<1, 32>>>(total);
}

// A size that wraps is 0 for a number that the program never has.
// CHECK: sizeMayWrap [{{.*}}]: verified
// CHECK: the host computes the bytes of out without a wrap
WRITE(sizeMayWrap, i < n)
// CHECK: narrowSize [{{.*}}]: {{defect|unknown}}
// CHECK: out-of-bounds write of out
WRITE(narrowSize, i <= n)
// CHECK: narrowProduct [{{.*}}]: verified
// CHECK: out has n * n * 4 bytes
WRITE(narrowProduct, i < n)
void wraps(int n) {
  float *out;
  const unsigned bytes = n * sizeof(float);
  cudaMalloc(&out, bytes);
  sizeMayWrap<<<(n + 63) / 64, 64>>>(out, n);
  narrowSize<<<(n + 63) / 64, 64>>>(out, n);
  const unsigned side = n, square = side * side;
  cudaMalloc(&out, square * sizeof(float));
  narrowProduct<<<(n + 63) / 64, 64>>>(out, n);
}

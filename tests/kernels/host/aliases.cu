// Pointers that the host may have put in one allocation are not taken to be apart.
// RUN: %exits 1 %lockstep verify %s | FileCheck %s

#define SHIFT(name)                                                                                \
  __global__ void name(int *out, const int *in) { out[threadIdx.x] = in[threadIdx.x + 1] + 1; }

// CHECK: swapped [{{.*}}]: verified
// CHECK-NOT: swapped [
SHIFT(swapped)
// CHECK: renewed [{{.*}}]: verified
// CHECK-NOT: renewed [
SHIFT(renewed)
// CHECK: halfSwapped [{{.*}}]: unknown
SHIFT(halfSwapped)
// CHECK: afterHalfSwap [{{.*}}]: unknown
SHIFT(afterHalfSwap)
void loops(int *a, int *b, int steps) {
  for (int i = 0; i < steps; ++i) {
    swapped<<<1, 64>>>(a, b);
    int *old = a;
    a = b;
    b = old;
  }
  for (int i = 0; i < steps; ++i) {
    cudaMalloc(&a, 4096);
    renewed<<<1, 64>>>(a, b);
    b = a;
  }
  cudaMalloc(&a, 4096);
  for (int i = 0; i < steps; ++i) {
    halfSwapped<<<1, 64>>>(a, b);
    b = a;
  }
  afterHalfSwap<<<1, 64>>>(a, b);
}

// CHECK: swappedFields [{{.*}}]: verified
// CHECK-NOT: swappedFields [
SHIFT(swappedFields)
// CHECK: copiedField [{{.*}}]: unknown
SHIFT(copiedField)
struct Buffers {
  int *next, *last;
};
void fields(Buffers *one, Buffers *other, int steps) {
  for (int i = 0; i < steps; ++i) {
    swappedFields<<<1, 64>>>(one->next, one->last);
    *one = {one->last, one->next};
  }
  for (int i = 0; i < steps; ++i) {
    copiedField<<<1, 64>>>(other->next, other->last);
    other->last = other->next;
  }
}

// CHECK: atOpenDistance [{{.*}}]: unknown
SHIFT(atOpenDistance)
// CHECK: onlyReads [{{.*}}]: verified
__global__ void onlyReads(int *out, const int *a, const int *b) {
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
void distances(int *a, int *b, int distance) {
  atOpenDistance<<<1, 64>>>(a, a + distance);
  onlyReads<<<1, 64>>>(b, a, a + distance);
}

__managed__ int managed[200];
namespace inner {
__device__ int symbol[200];
}
#define FROM(name, variable)                                                                       \
  __global__ void name(int *out) { out[threadIdx.x] = variable[threadIdx.x + 1] + 1; }
// CHECK: intoManaged [{{.*}}]: defect
// CHECK: out == managed
FROM(intoManaged, managed)
// CHECK: intoOtherHalf [{{.*}}]: verified
// CHECK-NEXT: out starts 400 bytes into managed
FROM(intoOtherHalf, managed)
// CHECK: intoSymbol [{{.*}}]: defect
// CHECK: out == inner::symbol
FROM(intoSymbol, inner::symbol)
void variables() {
  intoManaged<<<1, 64>>>(managed);
  intoOtherHalf<<<1, 64>>>(managed + 100);
  int *address;
  cudaGetSymbolAddress((void **)&address, inner::symbol);
  intoSymbol<<<1, 64>>>(address);
}

// CHECK: throughInteger [{{.*}}]: defect
SHIFT(throughInteger)
// CHECK: farThroughInteger [{{.*}}]: verified
// CHECK-NEXT: in starts 256 bytes into out
SHIFT(farThroughInteger)
// CHECK: rounded [{{.*}}]: unknown
SHIFT(rounded)
void integers(int *a) {
  throughInteger<<<1, 64>>>(a, (int *)((size_t)a + 4));
  farThroughInteger<<<1, 64>>>(a, (int *)((size_t)a + 256));
  rounded<<<1, 64>>>(a, (int *)(((size_t)a + 15) & ~15UL));
}

// CHECK: throughExported [{{.*}}]: defect
SHIFT(throughExported)
void exported(int *out, int *in) { throughExported<<<1, 64>>>(out, in); }
void inPlace(int *a) { exported(a, a); }

// CHECK: withResult [{{.*}}]: unknown
SHIFT(withResult)
// CHECK: twoResults [{{.*}}]: verified
// CHECK-NOT: twoResults [
SHIFT(twoResults)
int *elsewhere(int *);
void results(int *a) {
  withResult<<<1, 64>>>(a, elsewhere(a));
  twoResults<<<1, 64>>>(elsewhere(a), elsewhere(a));
}

// CHECK: swappedAndForgotten [{{.*}}]: verified
// CHECK-NOT: swappedAndForgotten [
SHIFT(swappedAndForgotten)
// CHECK: copiedAndForgotten [{{.*}}]: unknown
SHIFT(copiedAndForgotten)
void forgotten(Buffers *buffers) {
  *buffers = {buffers->last, buffers->next};
  cudaDeviceSynchronize();
  swappedAndForgotten<<<1, 64>>>(buffers->next, buffers->last);
  buffers->last = buffers->next;
  cudaDeviceSynchronize();
  copiedAndForgotten<<<1, 64>>>(buffers->next, buffers->last);
}

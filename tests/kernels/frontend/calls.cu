// RUN: %dump-ir %s | FileCheck %s
#include <algorithm>
#include <cassert>
#include <cstdio>

__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
__global__ void recursive(int *p) { *p = factorial(*p); }

__device__ int elsewhere(int);
__global__ void external(int *p) { *p = elsewhere(1); }

__global__ void allocates(void **p) { *p = malloc(4); }

__device__ void one(int *p) { *p = 1; }
__device__ void two(int *p) { *p = 2; }
__global__ void pointer(int *p, int n) { (n ? one : two)(p); }

__global__ void by_reference(int *p, int n) { p[0] = std::min(n, p[1]); }

__global__ void library(int n, const char *text) {
  assert(n > 0);
  printf("%d %s\n", n, "literal");
  printf("%s\n", text);
}

__global__ void capture(int *p, int n) {
  const auto store = [&](int i) { p[i] = n; };
  store(3);
}

struct Pair { float a; int *b; };
__global__ void copies(Pair *to, Pair *from, char *bytes, int n) {
  to[1] = from[2];
  memcpy(bytes, from, n);
  memset(bytes, 7, 1000);
}

struct Bits { unsigned a : 3, b : 20; char c; };
__global__ void bit_field(Bits *p) { p->b = 1; }

namespace space {
template <class T, int N> __global__ void fill(T *p) { p[N] = 0; }
template <class T> __global__ void never(T *) {}
}
template <class T> void launch(T *p) { space::fill<T, 4><<<1, 32>>>(p); }
int main() { launch<float>(nullptr); }

// RUN: %dump-ir %s | FileCheck %s
#include <algorithm>
#include <cassert>
#include <cstdio>

__device__ int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
// CHECK-LABEL: kernel recursive{{$}}
// CHECK: unsupported "recursion in 'factorial(int)'"
__global__ void recursive(int *p) { *p = factorial(*p); }

__device__ int elsewhere(int);
// CHECK-LABEL: kernel external{{$}}
// CHECK: unsupported "a call to 'elsewhere(int)'"
__global__ void external(int *p) { *p = elsewhere(1); }

// CHECK-LABEL: kernel allocates{{$}}
// CHECK: unsupported "memory that is allocated on the device"
__global__ void allocates(void **p) { *p = malloc(4); }

__device__ void one(int *p) { *p = 1; }
__device__ void two(int *p) { *p = 2; }
// CHECK-LABEL: kernel pointer{{$}}
// CHECK: eq i1 {{.*}}, @one
// CHECK: store @p, 1
// CHECK: eq i1 {{.*}}, @two
// CHECK: store @p, 2
__global__ void pointer(int *p, int n) { (n ? one : two)(p); }

// CHECK-LABEL: kernel by_reference{{$}}
// CHECK-NOT: private
// CHECK: load i32 {{.*}} ; (min<int>) < by_reference
// CHECK: phi i32 {{.*}}, $n
__global__ void by_reference(int *p, int n) { p[0] = std::min(n, p[1]); }

// CHECK-LABEL: kernel library{{$}}
// CHECK: assert false
// CHECK-NEXT: jump
// CHECK: unsupported "printf of a string that is not a literal" ; library:[[@LINE+4]]
__global__ void library(int n, const char *text) {
  assert(n > 0);
  printf("%d %s\n", n, "literal");
  printf("%s\n", text);
}

// CHECK-LABEL: kernel capture{{$}}
// CHECK-NOT: private
// CHECK: store {{.*}}, $n
__global__ void capture(int *p, int n) {
  const auto store = [&](int i) { p[i] = n; };
  store(3);
}

struct Pair { float a; int *b; };
// CHECK-LABEL: kernel copies{{$}}
// CHECK: load f32
// CHECK: load i32
// CHECK: load pointer
// CHECK-COUNT-3: store
// CHECK: copy @bytes, @from
// CHECK-NEXT: set @bytes, 7, 1000
__global__ void copies(Pair *to, Pair *from, char *bytes, int n) {
  to[1] = from[2];
  memcpy(bytes, from, n);
  memset(bytes, 7, 1000);
}

struct Bits { unsigned a : 3, b : 20; char c; };
// CHECK-LABEL: kernel bit_field{{$}}
// CHECK-COUNT-3: load i8
// CHECK-COUNT-3: store
// CHECK-NOT: store
__global__ void bit_field(Bits *p) { p->b = 1; }

// CHECK-LABEL: kernel space::fill<float, 4>
// CHECK: pointer-add [4] pointer @p, 4
// CHECK: uninstantiated space::never
namespace space {
template <class T, int N> __global__ void fill(T *p) { p[N] = 0; }
template <class T> __global__ void never(T *) {}
}
template <class T> void launch(T *p) { space::fill<T, 4><<<1, 32>>>(p); }
void start(float *p) { launch(p); }

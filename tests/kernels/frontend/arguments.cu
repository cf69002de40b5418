// RUN: %dump-ir %s | FileCheck %s

struct Params {
  float *data;
  unsigned n;
  int steps[3];
};

// CHECK-LABEL: kernel scalars{{$}}
// CHECK-NEXT: parameter $p.n: i32 unsigned
// CHECK-NEXT: parameter $flag: i1
// CHECK-NEXT: parameter $v.x: i32
// CHECK-NEXT: parameter $v.y: i32
// CHECK-NEXT: parameter $p.steps[1]: i32
// CHECK-NEXT: object @p.data: global argument [? x f32]
// CHECK-NOT: load
__global__ void scalars(Params p, bool flag, int2 v) { p.data[p.n] = p.steps[1] + flag + v.y; }

// CHECK-LABEL: kernel indexed{{$}}
// CHECK: object @p: constant argument {data: pointer, n: u32, steps: [3 x i32]}, 24 bytes
// CHECK: load i32
// CHECK: zext i64 $p.n
// CHECK-NEXT: pointer @p.data
__global__ void indexed(Params p) { p.data[p.n] = p.steps[threadIdx.x]; }

// CHECK-LABEL: kernel written{{$}}
// CHECK: object @p: private variable
// CHECK: store @p, @p.data
__global__ void written(Params p) {
  p.steps[threadIdx.x] = 0;
  p.data[0] = p.steps[0];
}

__constant__ int tunable[2] = {1, 2};
__constant__ const int fixed[2] = {1, 2};
__device__ int counter;
__device__ int untouched;
void tune(const int *values) { cudaMemcpyToSymbol(tunable, values, sizeof(tunable)); }
// CHECK-LABEL: kernel variables{{$}}
// CHECK: object @second: local dynamic-shared [? x i32]{{$}}
// CHECK-NEXT: object @own: local variable [4 x i16], 8 bytes
// CHECK-NEXT: object @tunable: constant variable [2 x i32], 8 bytes{{$}}
// CHECK-NEXT: object @fixed: constant variable [2 x i32], 8 bytes, with contents
// CHECK-NEXT: object @counter: global variable i32, 4 bytes
// CHECK-NEXT: b0:
__global__ void variables(int i) {
  extern __shared__ float first[];
  extern __shared__ int second[];
  __device__ __shared__ short own[4];
  first[i] = second[i] + own[i] + tunable[0] + fixed[i] + counter;
}

// RUN: %exits 1 %lockstep run %s | FileCheck %s
// CHECK: padded rows: defect
// CHECK: [misalignment]
// CHECK: aligned rows: passed
// CHECK: truth value: defect
// CHECK: [uninitialised]
// CHECK: scalar in a loop: defect
// CHECK: [uninitialised]
// CHECK: array in a loop: defect
// CHECK: [uninitialised]
// CHECK: set in each iteration: passed
// CHECK: equal data: passed
// CHECK-NEXT: note: tolerated a race at line
// CHECK: left alone: failed
/*!
[config]
global_size: 2
block_size: 2
arg_out: out buffer int[2] 1 1

[test]
name: padded rows
kernel_name: rows<5>

[test]
name: aligned rows
kernel_name: rows<8>

[test]
name: truth value
kernel_name: compare

[test]
name: scalar in a loop
kernel_name: scalar<1>

[test]
name: array in a loop
kernel_name: array

[test]
name: set in each iteration
kernel_name: scalar<2>

[test]
name: equal data
kernel_name: reverse
arg_in: out buffer int[2] 1 1

[test]
name: left alone
kernel_name: first
arg_out: out buffer int[2]
!*/

template <int Width> __global__ void rows(int *out) {
  __shared__ __align__(16) int tile[2][Width];
  *reinterpret_cast<int4 *>(&tile[threadIdx.x][0]) = make_int4(1, 1, 1, 1);
  out[threadIdx.x] = tile[threadIdx.x][1];
}

__global__ void compare(int *out) {
  __shared__ int keys[2];
  out[threadIdx.x] = 0;
  atomicAdd(out + threadIdx.x, keys[threadIdx.x] != 77);
}

template <int Set> __global__ void scalar(int *out) {
  for (int i = 0; i < 2; ++i) {
    int value;
    if (i < Set)
      value = 1;
    out[threadIdx.x] = value;
  }
}

__global__ void array(int *out) {
  for (int i = 0; i < 2; ++i) {
    int values[2];
    values[i] = 1;
    out[threadIdx.x] = values[0];
  }
}

__global__ void reverse(int *out) { out[threadIdx.x] = out[1 - threadIdx.x]; }

__global__ void first(int *out) {
  if (threadIdx.x == 0)
    out[0] = 1;
}

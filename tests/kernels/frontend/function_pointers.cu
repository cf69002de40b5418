// RUN: %exits 1 %lockstep verify %s --block=1 --grid=1 | FileCheck %s

typedef void (*Action)(int *);
__device__ void one(int *p) { *p = 1; }
__device__ void two(int *p) { *p = 2; }
__device__ Action table[] = {one, two};

// CHECK: from_host: verified
// CHECK: assumes: a function pointer from the host
__global__ void from_host(int *p, Action f, int n) { (n ? f : one)(p); }

// CHECK: from_table: verified
__global__ void from_table(int *p, int n) { table[n & 1](p); }

// CHECK: chosen: verified
// CHECK-NOT: a function pointer from the host
__global__ void chosen(int *p, int n) { (n ? one : two)(p); }

// CHECK: may_be_null: defect
__global__ void may_be_null(int *p, int n) { (n ? one : nullptr)(p); }

// CHECK: number: defect
__global__ void number(int *p) { ((Action)5)(p); }

// CHECK: overwritten: {{defect|unknown}}
__global__ void overwritten(int *p, int n) {
  table[0] = nullptr;
  table[n & 1](p);
}

__constant__ int weights[4];
// CHECK: writes_constant: defect
// CHECK: which is in constant memory
__global__ void writes_constant(int n) { weights[1] = n; }

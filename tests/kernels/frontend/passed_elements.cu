// A subscript is checked wherever its element is accessed, and only there.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 1 --checks out-of-bounds | FileCheck %s

struct Histogram { int bins[8]; int total; };
struct Named { int name; };
struct Counted { int count; __device__ void bump() { ++count; } };
struct Cell : Named, Counted {};
struct Row {
  int values[4];
  int after;
  __device__ int &operator[](int i) { return values[i]; }
};
__device__ void set(int &x) { x = 1; }
__device__ int get(const int &x) { return x; }
__device__ void setIf(int *p, bool valid) { if (valid) *p = 1; }
__device__ void fill(int *p, int *end) { for (; p != end; ++p) *p = 0; }
__device__ int at(const int *p, int k) { return p[k]; }

// CHECK: atomic_member: defect
// CHECK-NEXT: index 8 is out of bounds
__global__ void atomic_member(Histogram *h) { atomicAdd(&h->bins[threadIdx.x % 9], 1); }
// CHECK: atomic_constant: defect
// CHECK-NEXT: index 9 is out of bounds
__global__ void atomic_constant() { __shared__ int m[8][8]; atomicCAS(&m[0][9], 0, 1); }
// CHECK: atomic_float: defect
// CHECK-NEXT: index 8 is out of bounds
__global__ void atomic_float() { __shared__ float m[8][8]; atomicAdd(&m[1][threadIdx.x % 9], 1.f); }
// CHECK: by_reference: defect
// CHECK-NEXT: index 8 is out of bounds
__global__ void by_reference(Histogram *h) { set(h->bins[threadIdx.x % 9]); }
// CHECK: local_reference: defect
// CHECK-NEXT: index 8 is out of bounds
__global__ void local_reference(Histogram *h) { int &bin = h->bins[threadIdx.x % 9]; bin = 1; }
// CHECK: member_function: defect
// CHECK-NEXT: index 2 is out of bounds
__global__ void member_function() { __shared__ Cell c[2][2]; c[0][threadIdx.x % 3].bump(); }
// CHECK: returned_reference: defect
// CHECK-NEXT: index 4 is out of bounds
__global__ void returned_reference() { Row row; row[4] = 1; }
// CHECK: constant_table: defect
// CHECK-NEXT: index 2 is out of bounds
__device__ const int table[2][2] = {{1, 2}, {3, 4}};
__global__ void constant_table(int *out) { *out = get(table[0][2]); }
// CHECK: chosen: defect
// CHECK-NEXT: index 8 is out of bounds
__global__ void chosen(Histogram *h, bool c) {
  atomicAdd(c ? &h->bins[threadIdx.x % 9] : &h->total, 1);
}
// CHECK: chosen_constant: defect
// CHECK-NEXT: index 9 is out of bounds
__global__ void chosen_constant(bool c) { __shared__ int m[8][8]; set(c ? m[0][1] : m[0][9]); }
// CHECK: whole_element: defect
// CHECK-NEXT: index 2 is out of bounds
__global__ void whole_element(int4 *out) {
  __shared__ int4 m[2][2];
  const int4 &element = m[0][threadIdx.x % 3];
  *out = element;
}

// CHECK: not_chosen: verified
__global__ void not_chosen(Histogram *h) {
  int *p = &h->bins[threadIdx.x];
  atomicAdd(threadIdx.x < 8 ? p : &h->total, 1);
}
// CHECK: wider_than_the_element: verified
__global__ void wider_than_the_element(int4 *out) {
  __shared__ int m[8][8];
  const int4 *p = (int4 *)&m[0][threadIdx.x % 16 * 4];
  *out = *p;
}
// CHECK: within: verified
__global__ void within(Histogram *h) { atomicAdd(&h->bins[threadIdx.x % 8], 1); }
// CHECK: guarded_in_callee: verified
__global__ void guarded_in_callee(Histogram *h) { setIf(&h->bins[threadIdx.x], threadIdx.x < 8); }
// CHECK: only_a_bound: verified
__global__ void only_a_bound(Histogram *h) { fill(&h->bins[0], &h->bins[8]); }
// CHECK: moved: verified
__global__ void moved(int *out) {
  __shared__ int m[8][8];
  *out = at(&m[0][0], threadIdx.x) + at(&m[0][8], -1) + at(&m[0][0], 9);
}

// RUN: %lockstep verify %s --kernel fill | FileCheck %s --check-prefixes=INT,FLOAT,TWO
// RUN: %lockstep verify %s --kernel ops::fill | FileCheck %s --check-prefixes=INT,FLOAT,TWO
// RUN: %lockstep verify %s --kernel 'fill<int,4>' --kernel plain | FileCheck %s --check-prefixes=INT,PLAIN,TWO
// INT-DAG: fill<int, 4>: verified
// FLOAT-DAG: fill<float, 8>: verified
// PLAIN-DAG: plain: verified
// TWO: summary: 2 verified{{$}}

// RUN: %exits 3 %lockstep verify %s --kernel unused | FileCheck %s --check-prefix=UNUSED
// UNUSED: unused{{.*}}: unknown (unsupported)
// UNUSED: help: {{.*}}template __global__ void unused<
// RUN: %exits 2 %lockstep verify %s --kernel unused --fail-on defect

namespace ops {
template <class T, int N> __global__ void fill(T *out) { out[blockIdx.x * size_t{blockDim.x} + threadIdx.x] = N; }
template __global__ void fill<int, 4>(int *);
template __global__ void fill<float, 8>(float *);
} // namespace ops

template <class T> __global__ void unused(T *out) {}
__global__ void plain() {}

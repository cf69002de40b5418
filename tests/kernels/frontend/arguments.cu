// RUN: %dump-ir %s | FileCheck %s

struct Params {
  float *data;
  unsigned n;
  int steps[3];
};

__global__ void scalars(Params p, bool flag, int2 v) { p.data[p.n] = p.steps[1] + flag + v.y; }

__global__ void indexed(Params p) { p.data[p.n] = p.steps[threadIdx.x]; }

__global__ void written(Params p) {
  p.steps[threadIdx.x] = 0;
  p.data[0] = p.steps[0];
}

__constant__ int tunable[2] = {1, 2};
__constant__ const int fixed[2] = {1, 2};
__device__ int counter;
__device__ int untouched;
__global__ void variables(int i) {
  extern __shared__ float first[];
  extern __shared__ int second[];
  __device__ __shared__ short own[4];
  first[i] = second[i] + own[i] + tunable[0] + fixed[i] + counter;
}

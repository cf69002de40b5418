// Sizes from the user replace those of a site, but do not part its pointers.
// RUN: %exits 1 %lockstep verify %s --block 64 --grid 2 | FileCheck %s
// RUN: %lockstep verify %s --kernel apart --assume 'n >= 0' | FileCheck %s --check-prefix SELECTED

// CHECK: together [{{.*}}]: defect
__global__ void together(float *to, const float *from, int *n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i + 1];
}
// CHECK: apart: verified
// SELECTED: apart [{{.*}}]: verified
__global__ void apart(float *to, const float *from, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i + 1];
}

void launch(float *a, float *b, int *n) {
  together<<<4, 256>>>(a, a, n);
  apart<<<4, 256>>>(a, b, *n);
}

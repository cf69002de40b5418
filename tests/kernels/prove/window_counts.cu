// An index that is taken apart by a number of windows needs the window to fit.
// RUN: %exits 3 %lockstep verify %s --kernel pool | FileCheck %s
// RUN: %lockstep verify %s --kernel pool --assume 'stride >= 1 && width >= window && window >= 0'
// RUN: %exits 1 %lockstep verify %s --kernel narrowRows --arg width=9 --arg window=3 --arg stride=2

// CHECK: pool: unknown (needs-precondition)
// CHECK-NEXT: proved if: {{.*}}width >= window
__global__ void pool(int *out, int n, int width, int window, int stride) {
  int places = (width - window) / stride + 1;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < n)
    out[id % places + (places + 1) * (id / places)] = id;
}

__global__ void narrowRows(int *out, int n, int width, int window, int stride) {
  int places = (width - window) / stride + 1;
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < n)
    out[id % places + (places - 1) * (id / places)] = id;
}

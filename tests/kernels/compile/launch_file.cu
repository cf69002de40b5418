// RUN: %lockstep compile %s --device nvrtc | FileCheck %s
// CHECK: launch_file.cu [-DN=8]: built on nvrtc
// CHECK-NEXT: = kernel copy<float>: {{.*}} 32 B shared
// CHECK-NEXT: launch_file.cu [-DN=8 -DWIDE]: built on nvrtc
// CHECK-NEXT: = kernel copy<double>: {{.*}} 128 B shared
/*!
[config]
build_options: -DN=8

[test]
kernel_name: copy<float>

[test]
kernel_name: copy<double>
build_options: -DWIDE
!*/
template <class T>
__global__ void copy(T *data) {
#ifdef WIDE
  __shared__ T tile[2 * N];
#else
  __shared__ T tile[N];
#endif
  tile[threadIdx.x] = data[0];
  __syncthreads();
  data[1] = tile[blockIdx.x];
}

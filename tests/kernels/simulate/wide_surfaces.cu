// A coordinate that is too large for the model of an image gives no witness.
// RUN: %exits 1 %lockstep verify %s --block 2 --grid 1 | FileCheck %s

// CHECK-LABEL: past_row: unknown
__global__ void past_row(cudaSurfaceObject_t surface) {
  surf2Dwrite<int>(threadIdx.x, surface, (1 - threadIdx.x) << 20, threadIdx.x);
}
// CHECK-LABEL: past_plane: unknown
__global__ void past_plane(cudaSurfaceObject_t surface) {
  surf3Dwrite<int>(threadIdx.x, surface, 0, (1 - threadIdx.x) << 16, threadIdx.x);
}
// CHECK-LABEL: constant_coordinates: unknown
__global__ void constant_coordinates(cudaSurfaceObject_t surface) {
  if (threadIdx.x == 0)
    surf2Dwrite(1, surface, 1 << 20, 0);
  else
    surf2Dwrite(2, surface, 0, 1);
}
// CHECK-LABEL: last_texel: defect
__global__ void last_texel(cudaSurfaceObject_t surface) {
  surf3Dwrite<int>(threadIdx.x, surface, (1 << 20) - 4, 65535, 3);
}

// RUN: %dump-ir %s --gpuverify | FileCheck %s --implicit-check-not=unsupported
// RUN: %exits 2 %dump-ir %s

typedef unsigned int clock_t;
texture<uchar4, 2, cudaReadModeNormalizedFloat> picture;
surface<void, 2> canvas;
__device__ float declared(float2);

// CHECK-LABEL: kernel paint
// CHECK: object @times: global argument [? x u32]
// CHECK: assuming 'declared(float2)', which has no body
// CHECK: opaque "a texture fetch (part 1)" pure f32 $picture
// CHECK: fmul f32 {{.*}}, 2f
// CHECK: pointer @canvas
// CHECK: warp shuffle-xor unsynchronised
// CHECK: pointer @state
__global__ void paint(clock_t *times, curandState *state, uint x) {
  surf2Dwrite(tex2D(picture, x, 0) * 2 + make_float4(1), canvas, x * 16, 0);
  times[0] = __shfl_xor(x, 1) + declared(make_float2(curand_uniform(state)));
}

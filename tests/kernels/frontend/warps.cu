// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel warps{{$}}
// CHECK: warp sync 3
// CHECK-NEXT: warp shuffle-down i32 -1, $v, 1, 4127
// CHECK: warp ballot i32 -1
// CHECK: warp active-mask
// CHECK-NEXT: add i32 {{.*}}, 32
// CHECK: barrier-count local global
// CHECK: fence group acquire-release
__global__ void warps(int *p, int v) {
  __syncwarp(3);
  p[0] = __shfl_down_sync(~0u, v, 1, 16);
  p[1] = __all_sync(~0u, v);
  p[2] = __activemask() + warpSize;
  p[3] = __syncthreads_count(v);
  __threadfence_block();
}

// CHECK-LABEL: kernel atomics{{$}}
// CHECK: atomic add device relaxed i32 @p, 1
// CHECK-NEXT: atomic umax group relaxed
// CHECK-NEXT: atomic smax group relaxed
// CHECK-NEXT: atomic compare-exchange device relaxed i32 @p, 4, 3
// CHECK-NEXT: atomic compare-exchange group relaxed i32 @p, 4, 3
// CHECK-NEXT: atomic increment-wrap
// CHECK: load pure f32
// CHECK-NEXT: atomic fadd
__global__ void atomics(int *p, unsigned *u, float *f) {
  atomicAdd(p, 1);
  atomicMax_block(u, 2u);
  atomicMax_block(p, 2);
  atomicCAS(p, 3, 4);
  atomicCAS_block(p, 3, 4);
  atomicInc(u, 5);
  atomicAdd(f, __ldg(f + 1));
}

// CHECK-LABEL: kernel arithmetic{{$}}
// CHECK: and i32 $a, 16777215
// CHECK-NEXT: mul i32
// CHECK: float-to-unsigned up
// CHECK: math sin
// CHECK: math cos
// CHECK: opaque "the result of '__nv_erfinvf'" pure
// CHECK: math erf
// CHECK: math exp
// CHECK: math trunc
__global__ void arithmetic(unsigned *p, float *f, unsigned a, float x) {
  p[0] = __umul24(a, 3);
  p[1] = __float2uint_ru(x);
  sincosf(x, f, f + 1);
  f[2] = erfinvf(x);
  f[3] = erff(x) + __expf(x) + modff(x, f);
}

// CHECK-LABEL: kernel textures{{$}}
// CHECK: object @s: global image
// CHECK: opaque "the texture fetch {{.*}}" pure f32 $t
// CHECK: pointer-add [1048576] pointer @s
// CHECK: store
__global__ void textures(cudaTextureObject_t t, cudaSurfaceObject_t s, int x, int y) {
  surf2Dwrite(tex2D<float>(t, x, y), s, x, y);
}

// RUN: %dump-ir %s | FileCheck %s

__global__ void warps(int *p, int v) {
  __syncwarp(3);
  p[0] = __shfl_down_sync(~0u, v, 1, 16);
  p[1] = __all_sync(~0u, v);
  p[2] = __activemask() + warpSize;
  p[3] = __syncthreads_count(v);
  __threadfence_block();
}

__global__ void atomics(int *p, unsigned *u, float *f) {
  atomicAdd(p, 1);
  atomicMax_block(u, 2u);
  atomicMax_block(p, 2);
  atomicCAS(p, 3, 4);
  atomicCAS_block(p, 3, 4);
  atomicInc(u, 5);
  atomicAdd(f, __ldg(f + 1));
}

__global__ void arithmetic(unsigned *p, float *f, unsigned a, float x) {
  p[0] = __umul24(a, 3);
  p[1] = __float2uint_ru(x);
  sincosf(x, f, f + 1);
  f[2] = erfinvf(x);
  f[3] = erff(x) + __expf(x) + modff(x, f);
}

__global__ void textures(cudaTextureObject_t t, cudaSurfaceObject_t s, int x, int y) {
  surf2Dwrite(tex2D<float>(t, x, y), s, x, y);
}

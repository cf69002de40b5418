// Operands of inline PTX that are narrower or wider than their instruction.
// RUN: %exits 1 %lockstep verify %s --block 2 --grid 1 | FileCheck %s

template <long long expected> __global__ void immediate() {
  long long sum;
  asm("add.s64 %0, %1, %2;" : "=l"(sum) : "l"(5LL), "n"(-3));
  asm("add.s64 %0, %0, %1;" : "+l"(sum) : "n"((short)-1));
  assert(sum + 1 == expected);
}
// CHECK: immediate<2{{.*}}>: verified
template __global__ void immediate<2>();
// CHECK: immediate<4294967298{{.*}}>: defect
template __global__ void immediate<0x100000002>();

template <unsigned kept> __global__ void guarded() {
  unsigned value = 0x1234;
  asm("{ .reg .pred p; setp.eq.u32 p, %1, 1; @p cvt.u8.u32 %0, %1; }"
      : "+r"(value)
      : "r"(threadIdx.x));
  assert(value == (threadIdx.x == 1 ? 1 : kept));
}
// CHECK: guarded<4660{{.*}}>: verified
template __global__ void guarded<0x1234>();
// CHECK: guarded<52{{.*}}>: defect
template __global__ void guarded<0x34>();

#define LOAD_FOUR(name, last)                                                                      \
  __global__ void name(long long *data) {                                                          \
    if (threadIdx.x == 0)                                                                          \
      data[3] = data[4];                                                                           \
    else                                                                                           \
      asm volatile("{ .reg .b64 r<4>; ld.global.v4.b64 {r0, r1, r2, " last "}, [%0]; }" ::"l"(data)); \
  }
// CHECK: skipsLast: verified
LOAD_FOUR(skipsLast, "_")
// CHECK: readsLast: defect
LOAD_FOUR(readsLast, "r3")

extern "C" __device__ void __nv_cluster_barrier_wait_impl();
// CHECK: nvccBuiltin: unknown (unsupported)
__global__ void nvccBuiltin() { __nv_cluster_barrier_wait_impl(); }

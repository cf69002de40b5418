// RUN: %dump-ir %s | FileCheck %s

__global__ void registers(unsigned *p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); }

__global__ void block(int *p, int a) {
  asm("{ .reg .pred p; // comment\n setp.lt.s32 p, %0, 0; @p add.s32 %0, %0, 8; }" : "+r"(a));
  *p = a;
}

__global__ void opaque(int *p, int a) { asm("prmt.b32 %0, %1, 0, 0x0123;" : "=r"(*p) : "r"(a)); }

__global__ void memory(int *p) {
  int v;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1+4];" : "=r"(v) : "l"(p) : "memory");
  asm volatile("bar.sync 0;");
  asm volatile("red.release.cta.add.s32 [%0], %1;" ::"l"(p), "r"(v));
}

__global__ void unmodelled(int *p, int a) {
  asm volatile("cp.async.wait_all;");
  asm volatile("bar.sync 1, 64;");
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p st.global.s32 [%0], 1; }" ::"l"(p), "r"(a));
  asm volatile("st.shared.s32 [%0], 1;" ::"r"(a));
}

// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel registers{{$}}
// CHECK: add i32 {{.*}}, local-id.x
// CHECK-NEXT: and i32 {{.*}}, 31
__global__ void registers(unsigned *p) { asm("mov.u32 %0, %%laneid;" : "=r"(*p)); }

// CHECK-LABEL: kernel block{{$}}
// CHECK: slt i1 $a, 0
// CHECK-NEXT: add i32 $a, 8
// CHECK-NEXT: select
__global__ void block(int *p, int a) {
  asm("{ .reg .pred p; // comment\n setp.lt.s32 p, %0, 0; @p add.s32 %0, %0, 8; }" : "+r"(a));
  *p = a;
}

// CHECK-LABEL: kernel opaque{{$}}
// CHECK: opaque "inline assembly 'prmt.b32 {{.*}}" pure
__global__ void opaque(int *p, int a) { asm("prmt.b32 %0, %1, 0, 0x0123;" : "=r"(*p) : "r"(a)); }

// CHECK-LABEL: kernel memory{{$}}
// CHECK: @p, 4
// CHECK-NEXT: load device acquire
// CHECK-NEXT: barrier local global
// CHECK-NEXT: atomic add group release
__global__ void memory(int *p) {
  int v;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1+4];" : "=r"(v) : "l"(p) : "memory");
  asm volatile("bar.sync 0;");
  asm volatile("red.release.cta.add.s32 [%0], %1;" ::"l"(p), "r"(v));
}

// CHECK-LABEL: kernel unmodelled{{$}}
// CHECK: unsupported "inline assembly 'cp.async.wait_all'"
// CHECK: unsupported "inline assembly 'bar.sync'"
// CHECK: unsupported "inline assembly 'st.global.s32'"
// CHECK: unsupported "inline assembly 'st.shared.s32'"
__global__ void unmodelled(int *p, int a) {
  asm volatile("cp.async.wait_all;");
  asm volatile("bar.sync 1, 64;");
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p st.global.s32 [%0], 1; }" ::"l"(p), "r"(a));
  asm volatile("st.shared.s32 [%0], 1;" ::"r"(a));
}

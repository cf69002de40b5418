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
// CHECK: opaque "inline assembly 'prmt.b32.rc8 {{.*}}" pure
__global__ void opaque(int *p, int a) { asm("prmt.b32.rc8 %0, %1, 0, 0x0123;" : "=r"(*p) : "r"(a)); }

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

// CHECK-LABEL: kernel guarded{{$}}
// CHECK: branch
// CHECK: %[[LOADED:.*]] = load i32 @p
// CHECK: phi i32 7, %[[LOADED]]
// CHECK: branch
// CHECK: exit
// CHECK: store
__global__ void guarded(int *p, int a) {
  int v = 7;
  asm("{ .reg .pred p<2>; setp.ne.s32 p0|p1, %2, 0; @p0 ld.global.s32 %0, [%1]; @p1 exit; }" : "+r"(v) : "l"(p), "r"(a));
  p[1] = v;
}

// What follows a guarded instruction that is not modelled must not be lost with it.
// CHECK-LABEL: kernel guarded_unmodelled{{$}}
// CHECK-NOT: branch
// CHECK: unsupported "inline assembly 'brkpt'"
__global__ void guarded_unmodelled(int *p, int a) {
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p brkpt; st.global.s32 [%0], 1; }" ::"l"(p), "r"(a));
}

// CHECK-LABEL: kernel unmodelled{{$}}
// CHECK: unsupported "a bulk tensor copy ('cp.async.bulk.tensor.1d
// CHECK: unsupported "a thread block cluster ('barrier.cluster.arrive')"
// CHECK: unsupported "a warpgroup matrix instruction ('wgmma.fence.sync.aligned')"
// CHECK: unsupported "inline assembly that jumps to a label elsewhere"
// CHECK: unsupported "an address in shared memory whose array is not known"
__global__ void unmodelled(int *p, int a) {
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {%1}], [%1];" ::"l"(p), "r"(a));
  asm volatile("barrier.cluster.arrive;");
  asm volatile("wgmma.fence.sync.aligned;");
  asm volatile("bra AWAY;");
  asm volatile("st.shared.s32 [%0], 1;" ::"r"(a));
}

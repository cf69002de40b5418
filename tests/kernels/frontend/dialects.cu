// RUN: %dump-ir %s | FileCheck %s

// CHECK-LABEL: kernel assembly{{$}}
// CHECK: %[[LANE:.*]] = and i32 {{.*}}, 31
// CHECK: store device release @p, %[[LANE]]
__global__ void assembly(unsigned *p) {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  asm volatile("st.release.sys.global.u32 [%1], %0;" ::"r"(lane) "l"(p) : "memory");
}

// CHECK-LABEL: kernel hints{{$}}
// CHECK-COUNT-4: load f32
// CHECK-COUNT-4: store
// CHECK: assert false
__global__ void hints(float4 *to, const float4 *from) {
  __stcs(to, __ldlu(from));
  assert(threadIdx.x < 32);
}

// CHECK-LABEL: kernel placeholder{{$}}
// CHECK: assuming it is never launched on this architecture
// CHECK-NOT: assert
__global__ void placeholder() {
  printf("not built for %d\n", __CUDA_ARCH__);
  __trap();
}

// CHECK-LABEL: kernel traps{{$}}
// CHECK-NOT: assuming
// CHECK: assert false
__global__ void traps(int *p) {
  *p = 1;
  __trap();
}

// CHECK-LABEL: kernel parent{{$}}
// CHECK: unsupported "a kernel launch from the device"
__global__ void parent(int *p) { traps<<<1, 1>>>(p); }

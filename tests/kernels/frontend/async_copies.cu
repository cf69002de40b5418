// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=unsupported --implicit-check-not=int-to-pointer
#include <cuda_pipeline.h>

// CHECK-LABEL: kernel stages{{$}}
// CHECK: thread-copy [4] @s, @in, 4, 0
// CHECK: heads loop
// CHECK-DAG: %[[COMMITTED:.*]] = phi i64 1, %[[NEXT:[0-9]+]]
// CHECK-DAG: %[[LANDED:.*]] = phi i64 0, %[[NOW:[0-9]+]]
// CHECK: await-copies %[[LANDED]]
// CHECK: thread-copy [4] {{.*}}, 4, %[[COMMITTED]]
// CHECK: %[[NEXT]] = add i64 %[[COMMITTED]], 1
// CHECK: %[[NOW]] = sub i64 %[[NEXT]], 1
// CHECK-NEXT: await-copies %[[NOW]]
__global__ void stages(const int *in, int n) {
  __shared__ int s[2];
  __pipeline_memcpy_async(s, in, 4);
  __pipeline_commit();
  for (int i = 1; i < n; ++i) {
    __pipeline_memcpy_async(s + i % 2, in + i, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
  }
}

// CHECK-LABEL: kernel forms{{$}}
// CHECK: thread-copy [16] {{.*}}, @in, $n, 0
// CHECK: %[[READ:.*]] = select i32 {{.*}}, 0, 8
// CHECK: thread-copy [8] {{.*}}, @in, %[[READ]], 0
// CHECK: branch
// CHECK: thread-copy [4] {{.*}}, @in, 4, 0
// CHECK: await-copies 1
__global__ void forms(const int *in, int n) {
  __shared__ int s[64];
  const unsigned to = __cvta_generic_to_shared(s);
  asm volatile("cp.async.cg.shared::cta.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(in), "r"(n));
  asm volatile("{ .reg .pred p; setp.eq.s32 p, %2, 0; cp.async.ca.shared.global [%0+16], [%1], 8, p; }" ::"r"(to), "l"(in), "r"(n));
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], %3; }" ::"r"(to + 32), "l"(in), "r"(n), "n"(4));
  asm volatile("cp.async.wait_all;");
}

// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=unsupported --implicit-check-not=opaque
// RUN: %dump-ir %s --arch=sm_90 | FileCheck %s --implicit-check-not=unsupported
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_awbarrier_primitives.h>

// CHECK-LABEL: kernel named{{$}}
// CHECK: named-barrier arrive 1, 64
// CHECK: named-barrier sync 1, %
// CHECK: named-barrier sync $id, 96
// CHECK: named-barrier sync 2, %
// CHECK: {{^}}  barrier local global
// CHECK: barrier-count
__global__ void named(int id, int *p) {
  asm volatile("bar.arrive 1, 64;");
  asm volatile("bar.sync 1;");
  asm volatile("barrier.cta.sync.aligned %0, 96;" ::"r"(id));
  asm volatile("bar.sync 2;");
  asm volatile("bar.sync 0;");
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(*p) : "r"(id));
}

// CHECK-LABEL: kernel library{{$}}
// CHECK-NOT: loop
// CHECK: phase-barrier init
// CHECK: thread-copy [4]
// CHECK: phase-barrier track
// CHECK: %[[TOKEN:.*]] = phase-barrier arrive
// CHECK-NEXT: phase-barrier wait {{.*}}, %[[TOKEN]]
// CHECK-NOT: loop
__global__ void library(const int *in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ int s[64];
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(s + threadIdx.x, in + threadIdx.x, sizeof(int), barrier);
  barrier.arrive_and_wait();
}

// CHECK-LABEL: kernel spin{{$}}
// CHECK-NOT: loop
// CHECK: phase-barrier wait @barrier
// CHECK-NOT: loop
// CHECK: phase-barrier wait-parity @barrier
// CHECK-NOT: loop
__global__ void spin(int parity) {
  __shared__ __mbarrier_t barrier;
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token))
    __nanosleep(20);
  asm volatile("{ .reg .pred P1; WAIT%=: mbarrier.test_wait.parity.shared.b64 P1, [%0], %1;"
               "@P1 bra DONE; bra WAIT%=; DONE: }" ::"r"((unsigned)__cvta_generic_to_shared(&barrier)), "r"(parity));
}

// A loop that does more than wait stays one.
// CHECK-LABEL: kernel counted{{$}}
// CHECK: heads loop
// CHECK: phase-barrier test
__global__ void counted(int *p) {
  __shared__ __mbarrier_t barrier;
  int tries = 0;
  for (const auto token = __mbarrier_arrive(&barrier); !__mbarrier_test_wait(&barrier, token);)
    ++tries;
  *p = tries;
}

// CHECK-LABEL: kernel pipeline{{$}}
// CHECK: phase-barrier wait-parity
// CHECK: thread-copy [4]
// CHECK: phase-barrier track
// CHECK: phase-barrier arrive
// CHECK: phase-barrier wait-parity
// CHECK: load
// CHECK: phase-barrier arrive
__global__ void pipeline(const int *in, int *out) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int s[64];
  const auto block = cooperative_groups::this_thread_block();
  auto stages = cuda::make_pipeline(block, &state);
  stages.producer_acquire();
  cuda::memcpy_async(block, s, in, sizeof(s), stages);
  stages.producer_commit();
  stages.consumer_wait();
  out[threadIdx.x] = s[63 - threadIdx.x];
  stages.consumer_release();
}

// RUN: %dump-ir %s | FileCheck %s --implicit-check-not=int-to-pointer
// RUN: %exits 1 %lockstep verify %s --block 32 --grid 1 | FileCheck %s --check-prefix=VERDICT

__device__ unsigned addressOf(const void *p) { return __cvta_generic_to_shared(p); }
__device__ void store(unsigned address, int value) {
  asm volatile("st.shared.s32 [%0], %1;" ::"r"(address), "r"(value));
}

// CHECK-LABEL: kernel walks{{$}}
// VERDICT: walks: verified
__global__ void walks(int n) {
  __shared__ int a[128], b[128];
  unsigned address = (n > 0 ? addressOf(a) : addressOf(b)) + 4 * threadIdx.x;
  for (int i = 0; i < 4; ++i, address += 128)
    store(address, threadIdx.x);
}

// VERDICT: walks_too_little: defect
// VERDICT: race on a[
__global__ void walks_too_little() {
  __shared__ int a[128];
  unsigned address = addressOf(a + threadIdx.x);
  for (int i = 0; i < 4; ++i, address += 124)
    store(address, threadIdx.x);
}

// The array's alignment keeps the swizzle from depending on where it starts.
// CHECK-LABEL: kernel swizzles{{$}}
// CHECK-NOT: pointer-to-int
// VERDICT: swizzles: verified
__global__ void swizzles() {
  __shared__ __align__(128) int a[32];
  store(addressOf(a + threadIdx.x) ^ 16, threadIdx.x);
}

// CHECK-LABEL: kernel converts{{$}}
// VERDICT: converts: verified
__global__ void converts() {
  __shared__ int a[32];
  unsigned address;
  asm("{ .reg .u64 t; cvta.to.shared.u64 t, %1; cvt.u32.u64 %0, t; }" : "=r"(address) : "l"(a));
  static_cast<int *>(__cvta_shared_to_generic(address))[threadIdx.x] = threadIdx.x;
}

// CHECK-LABEL: kernel aligns{{$}}
// VERDICT: aligns: verified
__global__ void aligns() {
  extern __shared__ __align__(16) char bytes[];
  int *words = reinterpret_cast<int *>((reinterpret_cast<size_t>(bytes + 5) + 15) & ~size_t{15});
  words[threadIdx.x] = threadIdx.x;
}

// The distance between two arrays leads from one to the other.
// CHECK-LABEL: kernel crosses{{$}}
// CHECK: unsupported "an address in shared memory whose array is not known"
// CHECK: int-to-pointer
// VERDICT: crosses: unknown (unsupported)
__global__ void crosses() {
  __shared__ int a[32], b[32];
  store(addressOf(a) + (addressOf(b) - addressOf(a)), threadIdx.x);
}

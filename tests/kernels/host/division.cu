// A division that the host turns into a multiplication and a shift.
// RUN: not %lockstep verify %s | FileCheck %s
#include <cassert>
#include <cstdint>

template <int Extra> static uint3 reciprocal(uint32_t d) {
  uint32_t shift = 0;
  while (shift < 32 && (1u << shift) < d)
    ++shift;
  const uint64_t one = 1;
  return make_uint3((one << 32) * ((one << shift) - d) / d + 1, shift + Extra, d);
}

#define UNRAVEL(name)                                                                              \
  __global__ void name(int *out, uint3 width) {                                                    \
    const unsigned row = (__umulhi(threadIdx.x, width.x) + threadIdx.x) >> width.y;                \
    assert(row == threadIdx.x / width.z);                                                          \
  }

// CHECK: open [{{.*}}]: verified
// CHECK-NEXT: width.x and width.y divide by width.z
UNRAVEL(open)
// CHECK: constant [{{.*}}]: verified
UNRAVEL(constant)
// CHECK: wrongShift [{{.*}}]: {{unknown|defect}}
UNRAVEL(wrongShift)
// CHECK: wrongConstant [{{.*}}]: defect
UNRAVEL(wrongConstant)

void launch(int *out, uint32_t width) {
  open<<<1, 256>>>(out, reciprocal<0>(width));
  constant<<<1, 256>>>(out, reciprocal<0>(7));
  wrongShift<<<1, 256>>>(out, reciprocal<1>(width));
  wrongConstant<<<1, 256>>>(out, reciprocal<1>(7));
}

// A fast function need not give what the precise one does.
// RUN: %exits 3 %lockstep verify %s --block 8 --grid 1 | FileCheck %s

#define EITHER(name, first, second)                                                                \
  kernel void name(global float *out, float x) {                                                   \
    if (get_local_id(0) & 1)                                                                       \
      *out = first;                                                                                \
    else                                                                                           \
      *out = second;                                                                               \
  }

// CHECK: both_fast: verified
EITHER(both_fast, native_sin(x), native_sin(x))
// CHECK: one_fast: unknown
EITHER(one_fast, native_sin(x), sin(x))
// CHECK: fast_quotient: unknown
EITHER(fast_quotient, native_divide(1.0f, x), 1.0f / x)

// CHECK: not_a_number: verified
kernel void not_a_number(global float4 *out, uint4 code) {
  __assert(isnan(nan(code.x)) && isnan(nan((ulong)code.y)));
  out[get_local_id(0)] = nan(code);
}

// RUN: %lockstep run %s
// RUN: %lockstep run %s -- -arch=sm_90
/*!
[test]
kernel_name: special
arg_out: 0 buffer double[10] 0.4769362762044699 0.9750021048517795 1.959963984540054 0.5 0.2 \
         5 0.125 0.7651976865579666 0.2320876721442147 7 tolerance 1e-15 relative

[test]
kernel_name: directed
arg_out: 0 buffer float[8] 0x1.000002p0 1 -1 0x1.555554p-2 0x1.555556p-2 0x1.6a09e6p0 \
                           0x1.6a09e8p0 0x1.000006p0
arg_out: 1 buffer ulong[3] 0x8000000000000000 0 0x80000000

[test]
kernel_name: narrow
grid_size: 16
block_size: 64
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0

[test]
kernel_name: bytes
arg_out: 0 buffer uchar[8] 0x38 0x7e 0xfe 0x01 0x3a 0x7f 0x3c 0x7b
arg_out: 1 buffer float[3] 448 -0.001953125 57344

[test]
kernel_name: integers
arg_out: 0 buffer uint[12] 0 0 1 0xffffffff 0xfffffffe 0x00050000 0x78563412 0xfffffffa 17 \
         0x7fffffff 0x3f802000 0x80000000

[test]
kernel_name: wide
arg_in: 2 ulong 18446744073709551557
arg_out: 0 buffer long[5] 1875418980827137337 1 -1180591620717411299 -648 9141386507638288853
arg_out: 1 buffer double[3] 0x1.fdb97530eca86p+127 -5 0x1.0000000000001p+100

[test]
kernel_name: add_bfloats
grid_size: 2
block_size: 32
arg_in: 0 buffer ushort[2] 0 0x3f80
arg_out: 0 buffer ushort[2] 0x4280 0x4301

[test]
kernel_name: recurse
global_size: 4
arg_out: 0 buffer int[4] 7 10 13 7
!*/
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

__global__ void special(double *out) {
  const double sides[3] = {2, 3, 6};
  out[0] = erfinv(0.5);
  out[1] = normcdf(1.96);
  out[2] = normcdfinv(0.975);
  out[3] = rcbrtf(8);
  out[4] = rhypot(3.0, 4.0);
  out[5] = norm4df(1, 2, 2, 4);
  out[6] = rnorm4d(4, 4, 4, 4);
  out[7] = j0(1.0);
  out[8] = jn(2, 1.5);
  out[9] = norm(3, sides);
}

__global__ void directed(float *out, unsigned long long *whole) {
  out[0] = __fadd_ru(1, 1e-30f);
  out[1] = __fadd_rz(1, 1e-30f);
  out[2] = __fsub_ru(-1, 1e-30f);
  out[3] = __fdiv_rd(1, 3);
  out[4] = __frcp_ru(3);
  out[5] = __fsqrt_rz(2);
  out[6] = __fsqrt_ru(2);
  out[7] = __fmul_ru(0x1.000002p0f, 0x1.000002p0f);
  whole[0] = __float2ll_rn(nanf(""));
  whole[1] = __float2int_rn(nanf(""));
  whole[2] = unsigned(ilogbf(nanf("")));
}

template <class Narrow>
__device__ bool isNear(Narrow found, double exact, double unit) {
  const double value = float(found);
  return isnan(exact) ? isnan(value) : fabs(value - exact) <= unit * fabs(exact) + 1e-7;
}

/// Sets a bit for each kind of function that differs from its meaning in doubles.
__global__ void narrow(unsigned *wrong) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const half h = (i - 500) / 64.0f;
  const nv_bfloat16 b = (i - 500) / 64.0f;
  const double x = float(h);
  const double y = float(b);
  const half2 pair{h, half(1)};
  const bool holds[] = {
      isNear(hexp(h), exp(x), 0x1p-10),
      x == 0 || isNear(h2log(pair).x, log(x), 0x1p-10),
      isNear(hsin(h), sin(x), 0x1p-10),
      isNear(htanh(h), tanh(x), 0x1p-10),
      isNear(h / half(3), x / 3, 0x1p-11),
      float(__hadd_sat(h, h)) == fmin(fmax(2 * x, 0.0), 1.0),
      float(__hfma2_relu(pair, half2(-1, -1), half2(0, 3)).x) == fmax(-x, 0.0),
      __hlt2_mask(pair, half2(0, 2)) == (x < 0 ? 0xffffffff : 0xffff0000),
      float(__hge2(pair, half2(1, 2)).x) == (x >= 1),
      __hisnan(__hmax_nan(h, half(nanf("")))),
      isNear(hexp(b), exp(y), 0x1p-7),
      isNear(hsqrt(b), sqrt(y), 0x1p-8),
      __hfma(b, b, b) == __double2bfloat16(y * y + y),
      (b < nv_bfloat16(1)) == (y < 1),
      float(__float2bfloat16_rd(x)) <= x && x <= float(__float2bfloat16_ru(x)),
      float(__int2bfloat16_rz(i * 1001)) <= i * 1001 && isNear(__int2bfloat16_rn(i), i, 0x1p-8),
      float(hfloor(b)) == floor(y),
      isNear(__tanhf(x), tanh(x), 0x1p-20)};
  for (unsigned k = 0; k < sizeof holds; ++k)
    atomicOr(wrong, unsigned(!holds[k]) << k);
}

__global__ void bytes(unsigned char *codes, float *reals) {
  const float values[] = {1, 1000, -448, 0.002f, 1.1875f, nanf("")};
  for (int i = 0; i < 6; ++i)
    codes[i] = __nv_fp8_e4m3(values[i]).__x;
  codes[6] = __nv_fp8_e5m2(half(1)).__x;
  codes[7] = __nv_fp8_e5m2(1e9f).__x;
  reals[0] = float(__nv_fp8_e4m3(500.0f));
  reals[1] = float(__nv_fp8_e4m3(-0.002f));
  reals[2] = float(__nv_fp8_e5m2(1e9f));
}

__global__ void integers(unsigned *out) {
  asm volatile("add.cc.u32 %0, %1, 1;" : "=r"(out[0]) : "r"(~0U));
  asm volatile("addc.cc.u32 %0, %1, 0;" : "=r"(out[1]) : "r"(~0U));
  asm volatile("addc.u32 %0, 0, 0;" : "=r"(out[2]));
  asm volatile("sub.cc.u32 %0, 0, 1; subc.u32 %1, 0, 1;" : "=r"(out[3]), "=r"(out[4]));
  out[5] = __vimax_s16x2_relu(0x0005fffe, 0xffffffff);
  out[6] = __nv_bswap32(0x12345678);
  asm("mul24.lo.s32 %0, 0x7fffffe, 3;" : "=r"(out[7]));
  asm("sad.s32 %0, -3, 4, 10;" : "=r"(out[8]));
  asm("add.sat.s32 %0, 0x7ffffff0, 100;" : "=r"(out[9]));
  asm("cvt.rna.tf32.f32 %0, 0f3f801000;" : "=r"(out[10]));
  asm("mul.ftz.f32 %0, 0f80000001, 0f7e000000;" : "=r"(out[11]));
}

__global__ void wide(long long *whole, double *real, unsigned long long a) {
  const unsigned __int128 one = 1;
  const unsigned __int128 product = one * a * 0xfedcba9876543210;
  const __int128 negative = -(__int128(a) << 6);
  whole[0] = product % ((one << 61) - 1);
  whole[1] = product / ((one << 127) + 12345);
  whole[2] = negative / 1000;
  whole[3] = negative % -1000;
  whole[4] = product % ((one << 127) + 12345) >> 64;
  real[0] = double(product);
  real[1] = double(__int128(a % 2) * -5);
  real[2] = double((one << 100) + (one << 47) + a % 2);
}

__global__ void add_bfloats(nv_bfloat162 *sums) { atomicAdd(sums, nv_bfloat162(1, 2)); }

struct Node {
  int value;
  const Node *next;
};
__device__ Node chain[3] = {{4, &chain[1]}, {2, &chain[2]}, {1, nullptr}};
__constant__ int steps[4] = {0, 3, 6, 0};

__device__ int total(const Node *node) { return node ? node->value + total(node->next) : 0; }

__global__ void recurse(int *out) { out[blockIdx.x] = total(chain) + steps[blockIdx.x]; }

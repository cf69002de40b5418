#include "doctor/known_answers.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace lockstep::doctor {
namespace {

using Words = KnownAnswer::Words;
using Word = std::uint32_t;
using device::Version;

// These let the kernels below be written once. CUDA's `__global__` expands to the word `global`, so
// that cannot be a macro.

constexpr std::string_view openClDialect = R"(
#define BUFFERS global const uint *in, global uint *out
)";

constexpr std::string_view cudaDialect = R"(
typedef unsigned int uint;
#define kernel extern "C" __global__
#define BUFFERS const uint *in, uint *out
#define local __shared__
#define get_global_id(d) (blockIdx.x * blockDim.x + threadIdx.x)
#define get_local_id(d) threadIdx.x
#define get_local_size(d) blockDim.x
#define barrier(flags) __syncthreads()
#define mul_hi __umulhi
#define as_uint __float_as_uint
#define as_ulong __double_as_longlong
#define atomic_add atomicAdd
#define atomic_max atomicMax
)";

/// Only the forms that every program uses: all compilers have faults in rarer ones.
constexpr std::string_view basicKernels = R"(
kernel void integers(BUFFERS) {
  uint i = get_global_id(0), a = in[i], b = in[i ^ 1];
  int quotient = (int)a / (int)(b >> 20 | 1);
  out[i] = (a * b + a % (b >> 8 | 1)) ^ mul_hi(a, b) ^ (uint)(quotient >> 3) ^ (a << (b & 31));
}

kernel void floats(BUFFERS) {
  uint i = get_global_id(0);
  float x = (float)(in[i] & 4095) - 2048.0f, y = (float)((in[i] >> 20) + 1) * 0.25f;
  float rounded = floor(x * y / y + 0.5f) + floor(sqrt(y * y) * 4.0f + 0.5f);
  out[i] = as_uint(x * y + 0.125f) + (uint)(int)rounded;
}

kernel void barriers(BUFFERS) {
  local uint sums[64];
  uint i = get_global_id(0), t = get_local_id(0), n = get_local_size(0);
  sums[t] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = sums[n - 1 - t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = n / 2; step != 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] ^= sums[0];
}

#if !defined(__OPENCL_VERSION__) || __OPENCL_VERSION__ > 100
kernel void atomics(BUFFERS) {
  local uint largest;
  uint i = get_global_id(0), t = get_local_id(0);
  if (t == 0) largest = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(&largest, in[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[in[i] >> 28], largest);
}
#endif
)";

constexpr std::string_view doublesKernel = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void doubles(BUFFERS) {
  uint i = get_global_id(0);
  double x = ((double)in[i] * 1048576.0 + 1.0) / ((double)in[i ^ 1] + 3.0);
  out[i] = (uint)as_ulong(x) ^ (uint)(as_ulong(x) >> 32);
}
)";

constexpr std::string_view imagesKernel = R"(
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void images(read_only image2d_t in, write_only image2d_t out) {
  int i = get_global_id(0), x = i % 16, y = i / 16;
  write_imageui(out, (int2)(x, y), read_imageui(in, edge, (int2)(y + 1, x)).wzyx);
}
)";

constexpr std::string_view subGroupsKernel = R"(
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
kernel void sub_groups(BUFFERS) {
  uint i = get_global_id(0), lane = get_sub_group_local_id(), n = get_sub_group_size();
  uint sum = sub_group_reduce_add(lane), before = sub_group_scan_exclusive_add(1u);
  uint last = sub_group_broadcast(lane + 7, n - 1);
  out[i] = in[i] + (sum - n * (n - 1) / 2) + 64 * (before - lane) + 4096 * (last - n - 6);
}
)";

Words groupOf(Words in, Word index, Word size) { return in.subspan(index - index % size, size); }

Word integers(Words in, Word i, Word /*size*/) {
  const Word a = in[i];
  const Word b = in[i ^ 1U];
  const std::int32_t quotient =
      static_cast<std::int32_t>(a) / static_cast<std::int32_t>(b >> 20U | 1U);
  return (a * b + a % (b >> 8U | 1U)) ^ static_cast<Word>(std::uint64_t{a} * b >> 32U) ^
         static_cast<Word>(quotient >> 3) ^ (a << (b & 31U));
}

/// The product and the sum are exact, so a fused multiply-add gives the same. Division and the
/// square root need only be near.
Word floats(Words in, Word i, Word /*size*/) {
  const std::int32_t x = static_cast<std::int32_t>(in[i] & 4095U) - 2048;
  const auto quarters = static_cast<std::int32_t>((in[i] >> 20U) + 1);
  return std::bit_cast<Word>(static_cast<float>(2 * x * quarters + 1) / 8) + x + quarters;
}

Word barriers(Words in, Word i, Word size) {
  const Words group = groupOf(in, i, size);
  return std::reduce(group.begin(), group.end()) ^ group[size - 1 - i % size];
}

Word atomics(Words in, Word bin, Word size) {
  Word sum = 0;
  for (Word i = 0; i < in.size(); ++i)
    sum += in[i] >> 28U == bin ? std::ranges::max(groupOf(in, i, size)) : 0;
  return sum;
}

/// Both languages round the division of doubles correctly.
Word doubles(Words in, Word i, Word /*size*/) {
  const auto bits = std::bit_cast<std::uint64_t>((in[i] * 1048576.0 + 1) / (in[i ^ 1U] + 3.0));
  return static_cast<Word>(bits ^ bits >> 32U);
}

Word images(Words in, Word i, Word /*size*/) {
  return std::byteswap(in[i % 16 * 16 + std::min(i / 16 + 1, 15U)]);
}

Word unchanged(Words in, Word i, Word /*size*/) { return in[i]; }

} // namespace

std::vector<KnownAnswer> knownAnswersFor(const device::DeviceInfo &device) {
  using enum KnownAnswer::Memory;
  const bool isCuda = device.api == launch::Api::Cuda;
  const auto sourceOf = [&](std::string_view kernels) {
    return launch::Source{.api = device.api,
                          .text =
                              std::string(isCuda ? cudaDialect : openClDialect).append(kernels)};
  };
  const launch::Source basic = sourceOf(basicKernels);
  std::vector<KnownAnswer> tests = {
      {"integers", "integers", basic, Buffers, integers},
      {"floats", "floats", basic, Buffers, floats},
      {"local memory and barriers", "barriers", basic, Buffers, barriers}};
  if (isCuda || device.version > Version{1, 0})
    tests.push_back({"atomics", "atomics", basic, Buffers, atomics});
  if (isCuda || std::ranges::contains(device.features, "__opencl_c_fp64"))
    tests.push_back({"doubles", "doubles", sourceOf(doublesKernel), Buffers, doubles});
  if (isCuda)
    return tests;
  if (device.hasImages && device.version >= Version{1, 2})
    tests.push_back({"images", "images", sourceOf(imagesKernel), Images, images});
  if (device.hasSharedVirtualMemory)
    tests.push_back({"shared virtual memory", "integers", basic, SharedVirtual, integers});
  if (device.hasSubGroups && !device.languages.empty() && device.languages.back().major >= 2) {
    tests.push_back({"sub-groups", "sub_groups", sourceOf(subGroupsKernel), Buffers, unchanged});
    tests.back().source.options = {"-cl-std=CL" + textOf(device.languages.back())};
  }
  return tests;
}

} // namespace lockstep::doctor

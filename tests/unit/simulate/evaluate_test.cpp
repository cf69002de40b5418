#include "simulate/evaluate.h"

#include "ir/math_function.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

namespace lockstep::simulate {
namespace {

using ir::MathFunction;
using ir::Rounding;
using enum ir::Op;
using enum ir::Type;

template <class Immediate = Rounding>
std::optional<std::uint64_t> fold(ir::Op op, ir::Type type, ir::Type from,
                                  const std::vector<std::uint64_t> &operands,
                                  Immediate immediate = {}) {
  ir::Kernel kernel{.language = ir::Language::Cuda};
  kernel.instructions = {{.op = Parameter, .type = from}};
  return evaluate(kernel,
                  {.op = op,
                   .type = type,
                   .immediate = std::to_underlying(immediate),
                   .operands = std::vector<ir::ValueId>(operands.size(), 0)},
                  operands);
}

std::uint64_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

TEST(Evaluate, AgreesWithWiderArithmetic) {
  std::mt19937 random(3);
  for (int round = 0; round < 2000; ++round) {
    const auto a = static_cast<std::int16_t>(random());
    const auto b = static_cast<std::int16_t>(random() | 2);
    const auto ua = static_cast<std::uint16_t>(a);
    const auto ub = static_cast<std::uint16_t>(b);
    const std::initializer_list<std::pair<ir::Op, std::int64_t>> expected = {
        {Add, a + b},
        {Sub, a - b},
        {Mul, a * b},
        {SDiv, a / b},
        {SRem, a % b},
        {UDiv, ua / ub},
        {URem, ua % ub},
        {SMin, std::min(a, b)},
        {UMax, std::max(ua, ub)},
        {SMulHigh, a * b >> 16},
        {UMulHigh, std::int64_t{ua} * ub >> 16}};
    for (const auto &[op, value] : expected)
      ASSERT_EQ(fold(op, I16, I16, {ua, ub}), value & 0xffff) << a << " " << b;
    ASSERT_EQ(fold(SLt, I1, I16, {ua, ub}), a < b);
    ASSERT_EQ(fold(SExt, I64, I16, {ua}), static_cast<std::uint64_t>(std::int64_t{a}));
  }
}

TEST(Evaluate, ShiftsAndCountsAtTheEdges) {
  EXPECT_EQ(fold(Shl, I32, I32, {1, 32}), 0);
  EXPECT_EQ(fold(LShr, I64, I64, {~0ULL, 64}), 0);
  EXPECT_EQ(fold(AShr, I8, I8, {0x80, 200}), 0xff);
  EXPECT_EQ(fold(LeadingZeros, I16, I16, {0}), 16);
  EXPECT_EQ(fold(TrailingZeros, I8, I8, {0}), 8);
  EXPECT_EQ(fold(TrailingZeros, I64, I64, {0}), 64);
  EXPECT_EQ(fold(BitReverse, I8, I8, {0x03}), 0xc0);
}

TEST(Evaluate, ConversionsRoundAndSaturate) {
  EXPECT_EQ(fold(FloatToSigned, I8, F32, {bits(-300)}), 0x80);
  EXPECT_EQ(fold(FloatToSigned, I64, F32, {bits(1e30F)}), 0x7fffffffffffffff);
  EXPECT_EQ(fold(FloatToUnsigned, I32, F32, {bits(-1)}), 0);
  EXPECT_EQ(fold(FloatToSigned, I32, F32, {bits(std::nanf(""))}), 0);
  EXPECT_EQ(fold(FloatToSigned, I32, F32, {bits(2.5F)}), 2);
  EXPECT_EQ(fold(FloatToSigned, I32, F32, {bits(2.5F)}, Rounding::Up), 3);
  EXPECT_EQ(fold(SignedToFloat, F32, I32, {16777217}), bits(16777216));
  EXPECT_EQ(fold(SignedToFloat, F32, I32, {16777217}, Rounding::Up), bits(16777218.0F));
  EXPECT_EQ(fold(UnsignedToFloat, F32, I64, {~0ULL}, Rounding::TowardZero), bits(0x1.fffffep63F));
  EXPECT_EQ(fold(FloatToFloat, F16, F32, {bits(1e9F)}), 0x7c00);
  EXPECT_EQ(fold(FloatToFloat, F16, F32, {bits(1e9F)}, Rounding::TowardZero), 0x7bff);
  EXPECT_EQ(fold(FloatToFloat, F16, F32, {bits(-1e-20F)}, Rounding::Down), 0x8001);
}

TEST(Evaluate, FloatsRoundOnce) {
  EXPECT_EQ(fold(FAdd, F16, F16, {0x3c00, 0x3c00}), 0x4000);
  const std::uint64_t near = bits(1 + 0x1p-12F);
  EXPECT_EQ(fold(Math, F32, F32, {near, near, bits(-1)}, MathFunction::Fma),
            bits(0x1p-11F + 0x1p-24F));
  EXPECT_EQ(fold(Math, F32, F32, {bits(0), bits(-1)}, MathFunction::Nextafter),
            bits(-std::numeric_limits<float>::denorm_min()));
}

TEST(Evaluate, GivesNothingWhereDevicesDiffer) {
  EXPECT_EQ(fold(UDiv, I32, I32, {1, 0}), std::nullopt);
  EXPECT_EQ(fold(SDiv, I64, I64, {1ULL << 63, ~0ULL}), std::nullopt);
  EXPECT_EQ(fold(Math, F32, F32, {bits(1)}, MathFunction::Sin), std::nullopt);
  EXPECT_EQ(fold(FDiv, F32, F32, {0, 0}), std::nullopt);
  EXPECT_EQ(fold(PointerToInt, I64, Pointer, {0}), std::nullopt);
  EXPECT_EQ(fold(LocalId, I32, Void, {}), std::nullopt);
}

} // namespace
} // namespace lockstep::simulate

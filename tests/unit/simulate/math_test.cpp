#include "simulate/floats.h"

#include <gtest/gtest.h>

#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <numbers>
#include <random>

namespace lockstep::simulate {
namespace {

using ir::MathFunction;
using ir::Type;
using enum MathFunction;
using Real = long double;

constexpr Real pi = std::numbers::pi_v<Real>;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

double apply(MathFunction function, double x, double y = 0, double z = 0, Type type = Type::F64) {
  return toDouble(
      type, applyMath(function, type, fromReal(type, x), fromReal(type, y), fromReal(type, z)));
}

/// Half are any bits at all, and the rest of a size at which most functions are interesting.
Bits anyFloat(std::mt19937_64 &random, Type type) {
  if (random() % 2 == 0)
    return random() & lowMask(ir::bitsOf(type));
  const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
  return fromReal(type, std::ldexp(unit, static_cast<int>(random() % 12) - 5));
}

/// In the order of the numbers, where neighbours differ by one.
std::int64_t rankOf(Type type, Bits bits) {
  const auto size = static_cast<std::int64_t>(bits & lowMask(ir::bitsOf(type) - 1));
  return std::signbit(toDouble(type, bits)) ? -size : size;
}

struct Reference {
  MathFunction function;
  /// How far a `double` may be from the rounded reference. OpenCL allows no less.
  int units;
  std::function<Real(Real, Real)> exact;
};

const std::vector<Reference> references = {
    {Sqrt, 1, [](Real x, Real) { return std::sqrt(x); }},
    {Rsqrt, 2, [](Real x, Real) { return 1 / std::sqrt(x); }},
    {Cbrt, 1,
     [](Real x, Real) { return std::copysign(std::exp2(std::log2(std::fabs(x)) / 3), x); }},
    {Exp, 2, [](Real x, Real) { return std::exp(x); }},
    {Exp2, 2, [](Real x, Real) { return std::exp2(x); }},
    {Exp10, 2, [](Real x, Real) { return std::pow(10.0L, x); }},
    {Expm1, 2, [](Real x, Real) { return std::expm1(x); }},
    {Log, 2, [](Real x, Real) { return std::log(x); }},
    {Log2, 2, [](Real x, Real) { return std::log2(x); }},
    {Log10, 2, [](Real x, Real) { return std::log10(x); }},
    {Log1p, 1, [](Real x, Real) { return std::log1p(x); }},
    {Sin, 2, [](Real x, Real) { return std::sin(x); }},
    {Cos, 2, [](Real x, Real) { return std::cos(x); }},
    {Tan, 2, [](Real x, Real) { return std::tan(x); }},
    {Asin, 2, [](Real x, Real) { return std::asin(x); }},
    {Acos, 2, [](Real x, Real) { return std::acos(x); }},
    {Atan, 2, [](Real x, Real) { return std::atan(x); }},
    {Sinh, 3, [](Real x, Real) { return std::sinh(x); }},
    {Cosh, 3, [](Real x, Real) { return std::cosh(x); }},
    {Tanh, 3, [](Real x, Real) { return std::tanh(x); }},
    {Asinh, 3, [](Real x, Real) { return std::asinh(x); }},
    {Acosh, 3, [](Real x, Real) { return std::acosh(x); }},
    {Atanh, 3, [](Real x, Real) { return std::atanh(x); }},
    {Erf, 2, [](Real x, Real) { return std::erf(x); }},
    {Erfc, 8, [](Real x, Real) { return std::erfc(x); }},
    {AcosPi, 1, [](Real x, Real) { return std::atan2(std::sqrt((1 - x) * (1 + x)), x) / pi; }},
    {Pow, 2, [](Real x, Real y) { return std::pow(x, y); }},
    {Atan2, 2, [](Real x, Real y) { return std::atan2(x, y); }},
    {Hypot, 2, [](Real x, Real y) { return std::hypot(x, y); }},
    {Fmod, 0, [](Real x, Real y) { return std::fmod(x, y); }},
    {Remainder, 0, [](Real x, Real y) { return std::remainder(x, y); }},
    {Fmin, 0, [](Real x, Real y) { return std::fmin(x, y); }},
    {Fmax, 0, [](Real x, Real y) { return std::fmax(x, y); }},
};

TEST(Math, IsCloseToLongDoubles) {
  std::mt19937_64 random(1);
  for (const auto &[function, units, exact] : references)
    for (const Type type : {Type::F16, Type::F32, Type::F64})
      for (int run = 0; run < 1000; ++run) {
        const Bits a = anyFloat(random, type);
        const Bits b = anyFloat(random, type);
        const double x = toDouble(type, a);
        const double y = toDouble(type, b);
        if (std::isunordered(x, y))
          continue;
        const Bits expected = fromReal(type, exact(x, y));
        const Bits found = applyMath(function, type, a, b, 0);
        SCOPED_TRACE(std::format("function {} of {:a}, {:a}", std::to_underlying(function), x, y));
        ASSERT_EQ(std::isnan(toDouble(type, found)), std::isnan(toDouble(type, expected)));
        if (!std::isnan(toDouble(type, found))) {
          ASSERT_LE(std::abs(rankOf(type, found) - rankOf(type, expected)),
                    type == Type::F64 ? units : std::min(units, 1));
        }
      }
}

TEST(Math, ConvertsEveryHalfAsTheCompilerDoes) {
  const auto cast = [](double value) {
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
  };
  for (std::uint32_t bits = 0; bits <= 0xffff; ++bits) {
    const auto exact =
        static_cast<double>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
    ASSERT_EQ(std::bit_cast<Bits>(fromHalfBits(bits)), std::bit_cast<Bits>(exact)) << bits;
    const double tie = (bits & 0x7fff) == 0x7bff ? std::copysign(65520.0, exact)
                                                 : (exact + fromHalfBits(bits + 1)) / 2;
    for (const double value :
         {exact, tie, std::nextafter(tie, infinity), std::nextafter(tie, -infinity), exact * 1e-9})
      ASSERT_EQ(halfBits(value), cast(value)) << value;
  }
}

TEST(Math, HasOpenCLsEdgeCases) {
  struct Edge {
    MathFunction function;
    double x;
    double y;
    double expected;
  };
  for (const auto &[function, x, y, expected] :
       std::vector<Edge>{{Powr, 0, 0, notANumber},
                         {Powr, infinity, 0, notANumber},
                         {Powr, 1, infinity, notANumber},
                         {Powr, -2, 2, notANumber},
                         {Powr, 1, notANumber, notANumber},
                         {Powr, notANumber, 0, notANumber},
                         {Powr, -0.0, -3, infinity},
                         {Powr, -0.0, 3, 0},
                         {SinPi, -3, 0, -0.0},
                         {SinPi, 3, 0, 0},
                         {SinPi, 0x1p60, 0, 0},
                         {SinPi, 2.5, 0, 1},
                         {CosPi, -2.5, 0, 0},
                         {CosPi, 3, 0, -1},
                         {TanPi, 1, 0, -0.0},
                         {TanPi, 2.5, 0, infinity},
                         {TanPi, 1.5, 0, -infinity},
                         {TanPi, 0.25, 0, 1},
                         {AcosPi, -1, 0, 1},
                         {AsinPi, -0.0, 0, -0.0},
                         {AtanPi, -infinity, 0, -0.5},
                         {Atan2Pi, -0.0, -0.0, -1},
                         {Atan2Pi, infinity, -infinity, 0.75},
                         {Fmin, 0, -0.0, -0.0},
                         {Fmax, -0.0, 0, 0},
                         {Fmax, notANumber, -1, -1},
                         {Fmin, 1, notANumber, 1},
                         {Erfinv, -1, 0, -infinity},
                         {Erfinv, 1.5, 0, notANumber},
                         {Erfcinv, 2, 0, -infinity},
                         {Normcdfinv, 0.5, 0, 0},
                         {Normcdfinv, 0, 0, -infinity},
                         {Erfcx, infinity, 0, 0},
                         {BesselI0, -infinity, 0, infinity},
                         {BesselI1, -0.0, 0, -0.0},
                         {Norm, notANumber, infinity, infinity}})
    for (const Type type : {Type::F32, Type::F64}) {
      const double found = apply(function, x, y, 0, type);
      EXPECT_EQ(std::format("{}", std::isnan(found) ? notANumber : found),
                std::format("{}", expected))
          << std::format("function {} of {}, {}", std::to_underlying(function), x, y);
    }
}

TEST(Math, InvertsTheErrorFunction) {
  std::mt19937_64 random(2);
  const auto brackets = [](auto rising, double x, Real y) {
    return rising(std::nextafter(x, -infinity)) <= y && y <= rising(std::nextafter(x, infinity));
  };
  for (int run = 0; run < 1000; ++run) {
    const double unit = std::uniform_real_distribution(-1.0, 1.0)(random);
    const double tiny = std::ldexp(std::fabs(unit), -static_cast<int>(random() % 1000));
    ASSERT_TRUE(brackets([](Real x) { return std::erf(x); }, apply(Erfinv, unit), unit)) << unit;
    ASSERT_TRUE(brackets([](Real x) { return -std::erfc(x); }, apply(Erfcinv, tiny), -tiny))
        << tiny;
    ASSERT_NEAR(apply(Normcdf, apply(Normcdfinv, tiny)) / tiny, 1, 1e-12) << tiny;
  }
}

TEST(Math, SumsSeriesToFullPrecision) {
  for (const Real x : {0.0L, 0.375L, 5.0L, 24.5L, 25.5L, 64.0L}) {
    const auto narrow = static_cast<double>(x);
    EXPECT_DOUBLE_EQ(apply(Erfcx, narrow), static_cast<double>(std::exp(x * x) * std::erfc(x)));
    EXPECT_DOUBLE_EQ(apply(BesselI0, -narrow), static_cast<double>(std::cyl_bessel_i(0.0L, x)));
    EXPECT_DOUBLE_EQ(apply(BesselI1, -narrow), -static_cast<double>(std::cyl_bessel_i(1.0L, x)));
  }
}

TEST(Math, RoundsInTheDirectionAskedFor) {
  std::mt19937_64 random(3);
  for (int run = 0; run < 3000; ++run) {
    // A long double holds these products and sums exactly, and a quotient or a root well enough.
    const auto pick = [&] { return std::uniform_real_distribution(0.25F, 4.0F)(random); };
    const Real x = pick();
    const Real y = run % 2 == 0 ? pick() : -pick();
    const Real z = pick();
    for (const auto &[first, exact] : {std::pair{FmaTowardZero, x * y + z},
                                       {DivideTowardZero, x / y},
                                       {SqrtTowardZero, std::sqrt(x)}})
      for (const ir::Rounding rounding :
           {ir::Rounding::TowardZero, ir::Rounding::Up, ir::Rounding::Down})
        ASSERT_EQ(applyMath(ir::directed(first, rounding), Type::F32, fromReal(Type::F32, x),
                            fromReal(Type::F32, y), fromReal(Type::F32, z)),
                  roundToFloat(Type::F32, exact, rounding));
  }
  EXPECT_EQ(apply(FmaUp, 1, 1, 0x1p-200), 1 + 0x1p-52);
  EXPECT_EQ(apply(Fma, 1, 1, 0x1p-200), 1);
}

} // namespace
} // namespace lockstep::simulate

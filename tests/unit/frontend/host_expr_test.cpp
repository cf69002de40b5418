#include "frontend/host/launches/reciprocal.h"
#include "frontend/host/values/expr.h"
#include "frontend/host/values/expr_text.h"

#include <gtest/gtest.h>

#include <bit>
#include <optional>
#include <random>
#include <utility>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

constexpr Type intType{32, true};
constexpr std::array types = {Type{8, true}, Type{16, false}, intType,
                              unsignedType,  longType,        sizeType};

/// Builds random expressions through a pool, beside their values for one choice of the unknowns.
class Sampler {
public:
  struct Sample {
    Expr expr = nullptr;
    Wide value = 0;
  };

  explicit Sampler(unsigned seed) : random_(seed) {}

  Pool pool;
  ExprMap<Expr> values;

  Sample make(Type type, int depth) {
    while (true)
      if (const std::optional<Sample> sample = depth == 0 ? leaf(type) : compound(type, depth - 1))
        return *sample;
  }

private:
  Sample leaf(Type type) {
    if (!values.empty() && random_() % 3 == 0)
      if (const auto &[unknown, value] = *std::next(values.begin(), random_() % values.size());
          unknown->type == type)
        return {unknown, value->value};
    const std::array<Wide, 5> near = {0, 0, 256, type.lowest(), type.highest()};
    const Expr number =
        pool.constant(near[random_() % near.size()] + Wide{random_() % 9} - 4, type);
    if (random_() % 2 == 0)
      return {number, number->value};
    const Expr unknown = pool.unknown(type);
    values[unknown] = number;
    return {unknown, number->value};
  }

  /// Nothing where C++ leaves the result undefined.
  std::optional<Sample> compound(Type type, int depth) {
    const Type other = types[random_() % types.size()];
    if (type.bits < intType.bits || random_() % 5 == 0) {
      const Sample inner = make(other, depth);
      return Sample{pool.convert(inner.expr, type), type.wrap(inner.value)};
    }
    const Sample a = make(type, depth);
    const Sample b = make(type, static_cast<int>(random_() % (depth + 1)));
    if (random_() % 5 == 0) {
      const Sample x = random_() % 2 == 0 ? a : make(type, depth);
      const bool isLess = random_() % 2 == 0;
      const bool holds = isLess ? x.value < b.value : x.value == b.value;
      return Sample{pool.choice(pool.binary(isLess ? Less : Equal, x.expr, b.expr), a.expr, b.expr),
                    holds ? a.value : b.value};
    }
    const auto kind =
        static_cast<Kind>(std::to_underlying(Add) +
                          random_() % (std::to_underlying(Equal) - std::to_underlying(Add)));
    const std::optional<Wide> exact = calculate(kind, a.value, b.value, type);
    if (!exact || (type.isSigned && type.wrap(*exact) != *exact))
      return std::nullopt;
    return Sample{pool.binary(kind, a.expr, b.expr), type.wrap(*exact)};
  }

  static std::optional<Wide> calculate(Kind kind, Wide a, Wide b, Type type) {
    if (((kind == Div || kind == Rem) && b == 0) ||
        ((kind == Shl || kind == Shr) && (b < 0 || b >= Wide{type.bits})))
      return std::nullopt;
    switch (kind) {
    case Add: return a + b;
    case Sub: return a - b;
    case Mul:
      return type.isSigned ? a * b
                           : Wide{static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b)};
    case Div: return a / b;
    case Rem: return a % b;
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    case Shl: return a * (Wide{1} << b);
    case Shr: return a >> b;
    case Min: return std::min(a, b);
    default: return std::max(a, b);
    }
  }

  std::mt19937 random_;
};

TEST(HostExpr, SimplifyingKeepsTheValueAndRangesHoldIt) {
  for (unsigned seed = 0; seed < 5000; ++seed) {
    Sampler sampler(seed);
    const auto [expr, value] = sampler.make(types[seed % types.size()], 3);
    ASSERT_TRUE(expr->low <= value && value <= expr->high) << "seed " << seed;
    ASSERT_TRUE(sampler.pool.substitute(expr, sampler.values)->is(value)) << "seed " << seed;
  }
}

TEST(HostExpr, TextHasTheParenthesesThatItNeeds) {
  Pool pool;
  const Expr n = pool.unknown(intType);
  const auto number = [&](Wide value) { return pool.constant(value, intType); };
  const auto text = [](Expr expr) { return toText(expr, [](Expr) { return "n"; }); };
  const Expr padded = pool.binary(Sub, pool.binary(Add, n, number(256)), number(1));
  EXPECT_EQ(text(pool.binary(Div, padded, number(256))), "(n + 255) / 256");
  EXPECT_EQ(text(pool.binary(Sub, n, padded)), "n - (n + 255)");
  EXPECT_EQ(text(pool.nonZero(pool.binary(And, n, number(3)))), "(n & 3) != 0");
  EXPECT_EQ(text(pool.atMost(number(1), pool.convert(pool.convert(n, {8, true}), intType))),
            "(int8_t)n >= 1");
}

TEST(HostReciprocal, GivesTheDivisorByWhichItsConstantsDivide) {
  Pool pool;
  std::mt19937 random(1);
  for (unsigned round = 0; round < 2000; ++round) {
    const std::uint64_t divisor = std::max<std::uint64_t>(random() >> (round % 32), 1);
    const std::uint64_t shift = std::bit_width(divisor - 1);
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - divisor) << 32U) / divisor + 1;
    const Expr found = divisorBehind(pool, pool.constant(multiplier, unsignedType),
                                     pool.constant(shift, unsignedType));
    ASSERT_TRUE(found != nullptr && found->is(divisor)) << divisor;
    for (const std::uint64_t n :
         {divisor - 1, divisor, std::uint64_t{random()}, ~std::uint64_t{0}}) {
      const std::uint64_t dividend = n % (std::uint64_t{1} << 31U);
      ASSERT_EQ(static_cast<std::uint32_t>((dividend * multiplier >> 32U) + dividend) >>
                    std::min<std::uint64_t>(shift, 31) >> (shift / 32),
                dividend / divisor);
    }
  }
  EXPECT_EQ(divisorBehind(pool, pool.constant(5, unsignedType), pool.constant(3, unsignedType)),
            nullptr);
}

} // namespace
} // namespace lockstep::frontend::host

#include "frontend/host/values/reals.h"

#include <algorithm>
#include <cmath>

namespace lockstep::frontend::host {
namespace {

constexpr unsigned floatBits = 32;

/// Every integer up to this is a value of the type. A quotient of two such is never rounded to an
/// integer unless it is one, since it is further from each than half a unit in the last place.
Wide largestExact(Type type) { return Wide{1} << (type.bits == floatBits ? 24 : 53); }

} // namespace

Expr Reals::constant(double value, Type type) {
  if (type.bits == floatBits)
    value = static_cast<float>(value);
  const Expr real = pool_.unknown(type);
  constants_[real] = value;
  if (value == std::trunc(value) && std::abs(value) <= static_cast<double>(largestExact(type)))
    ratios_[real] = {pool_.constant(static_cast<Wide>(value), longType),
                     pool_.constant(1, longType), pool_.truth(true)};
  return real;
}

Expr Reals::fromRatio(const Ratio &ratio, Type type) {
  const Expr real = pool_.unknown(type);
  ratios_[real] = ratio;
  return real;
}

Expr Reals::isSmall(Expr integer, Type type) {
  const auto limit = [&](Wide value) {
    return pool_.constant(std::clamp(value, integer->type.lowest(), integer->type.highest()),
                          integer->type);
  };
  return pool_.binary(Kind::And, pool_.atMost(limit(-largestExact(type)), integer),
                      pool_.atMost(integer, limit(largestExact(type))));
}

Expr Reals::fromInteger(Expr integer, Type type) {
  if (integer->isConstant() && isSmall(integer, sizeType)->is(1))
    return constant(static_cast<double>(integer->value), type);
  return fromRatio(
      {pool_.convert(integer, longType), pool_.constant(1, longType), isSmall(integer, type)},
      type);
}

Expr Reals::convert(Expr real, Type type) {
  if (const std::optional<double> value = constantOf(real))
    return constant(*value, type);
  const Ratio *ratio = ratioOf(real);
  return ratio != nullptr && type.bits >= real->type.bits ? fromRatio(*ratio, type)
                                                          : pool_.unknown(type);
}

Expr Reals::arithmetic(Kind kind, Expr a, Expr b) {
  const std::optional<double> x = constantOf(a);
  const std::optional<double> y = constantOf(b);
  if (x && y)
    return constant(kind == Kind::Add   ? *x + *y
                    : kind == Kind::Sub ? *x - *y
                    : kind == Kind::Mul ? *x * *y
                                        : *x / *y,
                    a->type);
  const Ratio *top = ratioOf(a);
  const Ratio *bottom = ratioOf(b);
  if (top != nullptr && kind == Kind::Mul && y == 1)
    return a;
  if (bottom != nullptr && kind == Kind::Mul && x == 1)
    return b;
  if (kind != Kind::Div || top == nullptr || bottom == nullptr || !top->divisor->is(1) ||
      !bottom->divisor->is(1))
    return pool_.unknown(a->type);
  const Expr isPositive = pool_.binary(Kind::Less, pool_.constant(0, longType), bottom->dividend);
  return fromRatio({top->dividend, bottom->dividend,
                    pool_.allOf(std::array{top->isExact, bottom->isExact, isPositive})},
                   a->type);
}

Expr Reals::round(Expr real, bool upward) {
  if (const std::optional<double> value = constantOf(real))
    return constant(upward ? std::ceil(*value) : std::floor(*value), real->type);
  const Ratio *ratio = ratioOf(real);
  if (ratio == nullptr)
    return pool_.unknown(real->type);
  // Division truncates, which is the rounding that is wanted on one side of zero.
  const Expr one = pool_.constant(1, longType);
  const Expr slack = pool_.binary(Kind::Sub, ratio->divisor, one);
  const Expr isPositive = pool_.binary(Kind::Less, pool_.constant(0, longType), ratio->dividend);
  const auto quotient = [&](Expr dividend) {
    return pool_.binary(Kind::Div, dividend, ratio->divisor);
  };
  const Expr moved = quotient(pool_.binary(upward ? Kind::Add : Kind::Sub, ratio->dividend, slack));
  return fromRatio({pool_.choice(upward ? isPositive : pool_.negation(isPositive), moved,
                                 quotient(ratio->dividend)),
                    one, ratio->isExact},
                   real->type);
}

Expr Reals::toInteger(Expr real, Type type) {
  if (const std::optional<double> value = constantOf(real);
      value && *value > static_cast<double>(type.lowest()) - 1 &&
      *value < static_cast<double>(type.highest()))
    return pool_.constant(static_cast<Wide>(*value), type);
  const Ratio *ratio = ratioOf(real);
  if (ratio == nullptr)
    return pool_.unknown(type);
  // A value that the type cannot hold is undefined.
  return pool_.choice(ratio->isExact,
                      pool_.convert(pool_.binary(Kind::Div, ratio->dividend, ratio->divisor), type),
                      pool_.unknown(type));
}

std::optional<double> Reals::constantOf(Expr real) const {
  const auto found = constants_.find(real);
  return found == constants_.end() ? std::nullopt : std::optional(found->second);
}

const Reals::Ratio *Reals::ratioOf(Expr real) const {
  const auto found = ratios_.find(real);
  return found == ratios_.end() ? nullptr : &found->second;
}

} // namespace lockstep::frontend::host

#include "generate/build/builder.h"

#include <cmath>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

/// The greatest number of the form 2^k - 1 that is at most `limit`.
Wide maskUpTo(Wide limit) {
  Wide mask = 0;
  while (2 * mask + 1 <= limit)
    mask = 2 * mask + 1;
  return mask;
}

Expression withConstant(const std::string &op, Expression value, Wide number) {
  const Type type = value.type;
  return binary(op, std::move(value), constant(type, number));
}

Expression limited(Expression value, Range range) {
  const Type type = value.type;
  if (value.range.low < range.low) {
    const Range rest = {range.low, std::max(value.range.high, range.low)};
    value = builtin("max", type, {std::move(value), constant(type, range.low)}, rest);
  }
  if (value.range.high > range.high) {
    const Range rest = {std::min(value.range.low, range.high), range.high};
    value = builtin("min", type, {std::move(value), constant(type, range.high)}, rest);
  }
  return value;
}

Expression divisor(Builder &b, Expression value) {
  const Range all = rangeOf(value.type.scalar);
  if (value.range.low > 0 || value.range.high < -1)
    return value;
  if (b.random.percent(50))
    return fit(b, std::move(value), {1, b.random.percent(50) ? all.high : 100});
  const Wide number = randomValue(b, all);
  return constant(value.type, number == 0 || number == -1 ? 3 : number);
}

Expression inUnsigned(const std::string &op, Expression left, Expression right) {
  const Type type = left.type;
  const Scalar other = withSign(promoted(type), false).scalar;
  return cast(binary(op, cast(std::move(left), other), cast(std::move(right), other)), type.scalar);
}

} // namespace

Scalar randomInteger(Builder &b) {
  unsigned width = 32;
  if (b.has(Feature::Narrow) && b.random.percent(50))
    width = b.random.pick({8U, 16U});
  else if (b.has(Feature::Long) && b.random.percent(35))
    width = 64;
  return integerOf(width, b.random.percent(50));
}

Type randomType(Builder &b) {
  Type type = {randomInteger(b)};
  if (b.has(Feature::Doubles) && b.random.percent(30))
    type.scalar = Scalar::Double;
  else if (b.has(Feature::Floats) && b.random.percent(35))
    type.scalar = Scalar::Float;
  if (b.has(Feature::Vectors) && b.random.percent(40))
    type.lanes = b.random.pick({2U, 2U, 3U, 3U, 4U, 4U, 4U, 8U, 16U});
  return type;
}

Wide randomValue(Builder &b, Range range) {
  const auto nearby = [&](Wide value) { return value + b.random.pick({-1, 0, 0, 1}); };
  Wide value = range.low + static_cast<Wide>(b.random.bits()) % (range.high - range.low + 1);
  if (b.has(Feature::Boundaries) && b.random.percent(50)) {
    const Wide power = Wide{1} << b.random.pick({7U, 8U, 15U, 16U, 23U, 24U, 31U, 32U, 63U});
    const Wide edge = nearby(b.random.pick({range.low, range.high, Wide{0}, power, -power}));
    value = range.holds({edge, edge}) ? edge : b.random.pick({range.low, range.high});
  } else if (const Wide small = Wide{b.random.below(40)} - 8;
             b.random.percent(60) && range.holds({small, small})) {
    value = small;
  }
  return value;
}

Expression randomConstant(Builder &b, Type type) {
  if (!isReal(type))
    return constant(type, randomValue(b, rangeOf(type.scalar)));
  const bool isEdge = b.has(Feature::Boundaries) && b.random.percent(20);
  const double size =
      isEdge ? b.random.pick({0.5, 1.5, 2.5, 0x1p23, 0x1p24, 0x1p31, 0x1p32, 0x1p63, 255.5, 1e30})
      : b.random.percent(50) ? b.random.below(64) / 4.0
                             : std::ldexp(static_cast<double>(b.random.bits() >> 28U), -32);
  return realConstant(type, b.random.percent(30) ? -size : size);
}

Range randomRange(Builder &b, Scalar scalar) {
  const Range all = rangeOf(scalar);
  if (launch::isReal(scalar) || b.random.percent(65))
    return all;
  const Wide high = std::min(all.high, (Wide{1} << b.random.pick({3U, 7U, 10U, 15U, 24U})) - 1);
  return {all.low < 0 && b.random.percent(60) ? -high : 0, high};
}

Expression fit(Builder &b, Expression value, Range range) {
  if (range.holds(value.range))
    return value;
  if (value.kind == Kind::Constant || range.low == range.high)
    return constant(value.type, randomValue(b, range));
  if (b.has(Feature::Builtins) && b.random.percent(25))
    return limited(std::move(value), range);
  const Wide most = rangeOf(value.type.scalar).high;
  const Wide base = range.holds({0, 1}) ? 0 : range.low;
  const Wide room = range.high - base;
  if (const Wide reach = value.range.low < 0 ? std::min(room, base - range.low) : room;
      reach > 0 && reach < most && reach != maskUpTo(reach))
    value = withConstant("%", std::move(value), reach + 1);
  else if (!Range{0, room}.holds(value.range))
    value = withConstant("&", std::move(value), maskUpTo(std::min(room, most)));
  return base == 0 ? value : withConstant("+", std::move(value), base);
}

Expression fit(Builder &b, Expression value, const Shape &shape) {
  return isReal(shape.type) ? coarse(std::move(value)) : fit(b, std::move(value), shape.range);
}

Expression coarse(Expression value) {
  if (value.finest >= finestOfVariables)
    return value;
  // A sum near 2^14 has no finer digits than that, in either type.
  constexpr Wide large = 1 << 14;
  value = withConstant("-", withConstant("+", std::move(value), large), large);
  value.finest = finestOfVariables;
  return value;
}

Expression convert(Builder &b, Expression value, Scalar to) {
  const Type type = {to, value.type.lanes};
  const bool isFromReal = isReal(value.type);
  const bool mayUseLibrary = b.has(Feature::Builtins) && b.random.percent(30);
  const std::string rounding = b.random.pick({"_rte", "_rtz", "_rtp", "_rtn"});
  if (value.type.scalar == to || (!mayUseLibrary && (isReal(type) || !isFromReal)))
    return cast(std::move(value), to);
  if (isReal(type))
    return builtin("convert" + rounding, type, {std::move(value)});
  if (isFromReal && type.lanes == 1 && b.random.percent(40)) {
    const Range part = {std::max<Wide>(rangeOf(to).low, -30000),
                        std::min<Wide>(rangeOf(to).high, 30000)};
    const Type real = value.type;
    // These two give the other operand for a NaN.
    value = builtin("fmax", real, {std::move(value), constant(real, part.low)});
    value = builtin("fmin", real, {std::move(value), constant(real, part.high)});
    return make(Kind::Cast, type, "", {std::move(value)}, part);
  }
  return builtin("convert_sat" + (isFromReal && mayUseLibrary ? rounding : ""), type,
                 {std::move(value)});
}

Expression arithmetic(Builder &b, const std::string &op, Expression left, Expression right) {
  const Type type = left.type;
  if (isReal(type))
    return binary(op, coarse(std::move(left)), coarse(std::move(right)));
  if (op == "/" || op == "%")
    return binary(op, std::move(left), divisor(b, std::move(right)));
  if (op == "<<" || op == ">>")
    right = fit(b, std::move(right), {0, widthOf(type.scalar) - 1});
  const Scalar wide = promoted(type).scalar;
  const bool overflows = !rangeOf(wide).holds(exactRange(op, left.range, right.range));
  if (!launch::isSigned(wide) || (!overflows && (op != "<<" || left.range.low >= 0)))
    return binary(op, std::move(left), std::move(right));
  if (op == "<<" || b.random.percent(50))
    return inUnsigned(op, std::move(left), std::move(right));
  const Wide high = (Wide{1} << (op == "*" ? widthOf(wide) / 2 - 1 : widthOf(wide) - 2)) - 1;
  const Range half = {std::max(-high, rangeOf(type.scalar).low), high};
  left = fit(b, std::move(left), half);
  return binary(op, std::move(left), fit(b, std::move(right), half));
}

} // namespace lockstep::generate

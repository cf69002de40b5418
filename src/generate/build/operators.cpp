#include "generate/build/operators.h"

#include <bit>
#include <cmath>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

/// Beyond every type, and far from the limits of `Wide`.
constexpr Wide huge = Wide{1} << 100U;

Wide product(Wide a, Wide b) {
  Wide result = 0;
  if (__builtin_mul_overflow(a, b, &result))
    return (a < 0) == (b < 0) ? huge : -huge;
  return std::clamp(result, -huge, huge);
}

Range products(Range a, Range b) {
  const auto [low, high] = std::minmax({product(a.low, b.low), product(a.low, b.high),
                                        product(a.high, b.low), product(a.high, b.high)});
  return {low, high};
}

Range bitwiseRange(std::string_view op, Range left, Range right) {
  if (op == "&" && (left.low >= 0 || right.low >= 0))
    return {0, std::min(left.low >= 0 ? left.high : huge, right.low >= 0 ? right.high : huge)};
  const Range both = left.with(right);
  Wide values = 1;
  while (!Range{-values, values - 1}.holds(both))
    values *= 2;
  return {both.low >= 0 ? 0 : -values, values - 1};
}

} // namespace

bool isReal(Type type) { return launch::isReal(type.scalar); }

Expression constant(Type type, Wide value) {
  if (isReal(type))
    return realConstant(type, static_cast<double>(value));
  const auto bits = static_cast<launch::Bits>(value) & launch::maskOf(type.scalar);
  return {.type = type, .text = launch::textOf(bits, type.scalar), .range = {value, value}};
}

Expression realConstant(Type type, double value) {
  const launch::Bits bits = launch::bitsOf(value, type.scalar);
  int exponent = 0;
  const double fraction = std::frexp(std::abs(launch::realOf(bits, type.scalar)), &exponent);
  const auto digits = static_cast<std::uint64_t>(std::ldexp(fraction, 53));
  return {.type = type,
          .text = launch::textOf(bits, type.scalar),
          .finest = digits == 0 ? 0 : exponent - 53 + std::countr_zero(digits)};
}

Expression make(Kind kind, Type type, std::string text, std::vector<Expression> operands,
                std::optional<Range> range) {
  Expression made = {.kind = kind, .type = type, .text = std::move(text)};
  made.range = range && rangeOf(type.scalar).holds(*range) ? *range : rangeOf(type.scalar);
  for (const Expression &operand : operands) {
    made.finest = std::min(made.finest, isReal(type) ? operand.finest : 0);
    made.isUniform = made.isUniform && operand.isUniform;
  }
  made.operands = std::move(operands);
  return made;
}

Expression nameOf(const Variable &variable) {
  Expression name = partOf(Kind::Name, *variable.shape, variable.name, {});
  name.isUniform = variable.isUniform;
  return name;
}

Expression partOf(Kind kind, const Shape &shape, std::string text,
                  std::vector<Expression> operands) {
  Expression part = make(kind, shape.type, std::move(text), std::move(operands), shape.range);
  part.finest = isReal(shape.type) ? finestOfVariables : 0;
  return part;
}

Expression builtin(std::string name, Type type, std::vector<Expression> operands,
                   std::optional<Range> range) {
  return make(Kind::Builtin, type, std::move(name), std::move(operands), range);
}

Expression cast(Expression value, Scalar to) {
  if (value.type.scalar == to)
    return value;
  const Type type = {to, value.type.lanes};
  const std::optional range = isReal(value.type) ? std::nullopt : std::optional(value.range);
  if (value.kind == Kind::Constant && range && !isReal(type) && rangeOf(to).holds(*range))
    return constant(type, range->low);
  return make(Kind::Cast, type, "", {std::move(value)}, range);
}

Range exactRange(std::string_view op, Range left, Range right) {
  if (op == "+")
    return {left.low + right.low, left.high + right.high};
  if (op == "-")
    return {left.low - right.high, left.high - right.low};
  if (op == "*")
    return products(left, right);
  if (op == "/" && right.low > 0)
    return {std::min<Wide>(left.low / right.low, 0), std::max<Wide>(left.high / right.low, 0)};
  if (op == "/")
    return {-left.magnitude(), left.magnitude()};
  if (op == "%")
    return {std::clamp<Wide>(left.low, 1 - right.magnitude(), 0),
            std::clamp<Wide>(left.high, 0, right.magnitude() - 1)};
  if (op == "<<")
    return products(left, {Wide{1} << right.low, Wide{1} << right.high});
  if (op == ">>")
    return {std::min<Wide>(left.low >> right.low, 0), std::max<Wide>(left.high >> right.low, 0)};
  return bitwiseRange(op, left, right);
}

Expression binary(std::string op, Expression left, Expression right) {
  const Type type = left.type;
  if (isReal(type)) {
    const int finest = op == "*" ? left.finest + right.finest : std::min(left.finest, right.finest);
    Expression result =
        make(Kind::Binary, type, std::move(op), {std::move(left), std::move(right)});
    result.finest = finest;
    return result;
  }
  const Range range = exactRange(op, left.range, right.range);
  return cast(
      make(Kind::Binary, promoted(type), std::move(op), {std::move(left), std::move(right)}, range),
      type.scalar);
}

Expression comparison(std::string op, Expression left, Expression right) {
  const bool isVector = left.type.lanes > 1;
  const Type type = isVector ? withSign(left.type, true) : Type{Scalar::Int};
  return make(Kind::Binary, type, std::move(op), {std::move(left), std::move(right)},
              isVector ? Range{-1, 0} : Range{0, 1});
}

ShapePointer numberShape(Type type, std::optional<Range> range) {
  return std::make_shared<Shape>(
      Shape{.type = type, .range = range.value_or(rangeOf(type.scalar))});
}

ShapePointer pointerShape(ShapePointer target, Space space, unsigned length) {
  return std::make_shared<Shape>(Shape{.kind = Shape::Kind::Pointer,
                                       .parts = {std::move(target)},
                                       .length = length,
                                       .space = space});
}

Statement declaration(Variable variable, Expression value) {
  return {.kind = Statement::Kind::Declare,
          .operands = {std::move(value)},
          .variable = std::move(variable)};
}

Statement assignment(Expression place, Expression value, std::string op) {
  return {.kind = Statement::Kind::Assign,
          .text = std::move(op),
          .operands = {std::move(place), std::move(value)}};
}

Statement evaluation(Expression call) { return {.operands = {std::move(call)}}; }

Statement onlyIf(Expression condition, Block body) {
  return {
      .kind = Statement::Kind::If, .operands = {std::move(condition)}, .blocks = {std::move(body)}};
}

} // namespace lockstep::generate

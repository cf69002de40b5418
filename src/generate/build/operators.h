#pragma once

#include "generate/tree.h"

/// Expressions with their types and ranges. None of these checks that it is defined.
namespace lockstep::generate {

[[nodiscard]] bool isReal(Type type);

[[nodiscard]] Expression constant(Type type, Wide value);
[[nodiscard]] Expression realConstant(Type type, double value);
/// Of any value of that type, unless `range` says otherwise.
[[nodiscard]] Expression make(Expression::Kind kind, Type type, std::string text,
                              std::vector<Expression> operands,
                              std::optional<Range> range = std::nullopt);
[[nodiscard]] Expression nameOf(const Variable &variable);
/// An element, a member or a target, which has that shape.
[[nodiscard]] Expression partOf(Expression::Kind kind, const Shape &shape, std::string text,
                                std::vector<Expression> operands);
[[nodiscard]] Expression builtin(std::string name, Type type, std::vector<Expression> operands,
                                 std::optional<Range> range = std::nullopt);
/// Integers wrap. A floating-point value must fit.
[[nodiscard]] Expression cast(Expression value, Scalar to);

/// The range of the exact result of an operator on integers.
[[nodiscard]] Range exactRange(std::string_view op, Range left, Range right);
/// Of operands of one type, and of that type again.
[[nodiscard]] Expression binary(std::string op, Expression left, Expression right);
/// An int that is 0 or 1, or for vectors one of signed lanes that are 0 or -1.
[[nodiscard]] Expression comparison(std::string op, Expression left, Expression right);

[[nodiscard]] ShapePointer numberShape(Type type, std::optional<Range> range = std::nullopt);
[[nodiscard]] ShapePointer pointerShape(ShapePointer target, Space space, unsigned length = 0);

[[nodiscard]] Statement declaration(Variable variable, Expression value);
[[nodiscard]] Statement assignment(Expression place, Expression value, std::string op = "=");
[[nodiscard]] Statement evaluation(Expression call);
[[nodiscard]] Statement onlyIf(Expression condition, Block body);

} // namespace lockstep::generate

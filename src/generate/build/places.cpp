#include "generate/build/builder.h"

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

/// Numbers with the same type and range are interchangeable, and so are pointers to such.
bool isSame(const Shape &a, const Shape &b) {
  if (a.kind == Shape::Kind::Number && b.kind == a.kind)
    return a.type == b.type && a.range.holds(b.range) && b.range.holds(a.range);
  if (a.kind == Shape::Kind::Pointer && b.kind == a.kind)
    return a.space == b.space && isSame(*a.parts.front(), *b.parts.front());
  return &a == &b;
}

Place stepInto(Builder &b, Place place, bool isUniform) {
  const Shape &shape = *place.shape;
  const unsigned member = b.random.below(shape.parts.size());
  const ShapePointer &part = shape.parts[member];
  Expression &outer = place.where;
  if (shape.length != 0)
    outer =
        partOf(Kind::Index, *part, "", {std::move(outer), subscript(b, shape.length, isUniform)});
  else if (shape.kind == Shape::Kind::Pointer)
    outer = partOf(Kind::Prefix, *part, "*", {std::move(outer)});
  else if (outer.kind == Kind::Prefix)
    outer = partOf(Kind::Member, *part, std::format("->m{}", member), std::move(outer.operands));
  else
    outer = partOf(Kind::Member, *part, std::format(".m{}", member), {std::move(outer)});
  return {std::move(outer), part, place.isInUnion || shape.kind == Shape::Kind::Union};
}

ShapePointer arrayShape(ShapePointer element, unsigned length) {
  return std::make_shared<Shape>(
      Shape{.kind = Shape::Kind::Array, .parts = {std::move(element)}, .length = length});
}

/// Every member covers all of it, so that none is ever partly unset.
ShapePointer unionShape(Builder &b) {
  Shape shape = {.kind = Shape::Kind::Union, .name = b.freshGlobal("U")};
  const unsigned bits = b.random.pick({32U, 64U, 64U, 128U});
  for (unsigned count = b.random.between(2, 3); count > 0; --count) {
    const unsigned width = std::clamp(b.random.pick({8U, 16U, 32U, 64U}), bits / 8, bits);
    const ShapePointer number = numberShape({integerOf(width, b.random.percent(50))});
    shape.parts.push_back(width == bits ? number : arrayShape(number, bits / width));
  }
  return b.kernel.records.emplace_back(std::make_shared<Shape>(std::move(shape)));
}

ShapePointer structShape(Builder &b, unsigned depth) {
  Shape shape = {.kind = Shape::Kind::Struct};
  for (unsigned count = b.random.between(2, 4); count > 0; --count)
    shape.parts.push_back(randomShape(b, b.random.percent(35) ? depth - 1 : 0));
  shape.name = b.freshGlobal("S");
  return b.kernel.records.emplace_back(std::make_shared<Shape>(std::move(shape)));
}

} // namespace

Place placeIn(Builder &b, const Variable &variable, bool isUniform, const Shape *goal) {
  Place place = {nameOf(variable), variable.shape};
  while (place.shape->kind != Shape::Kind::Number &&
         (goal == nullptr || !isSame(*goal, *place.shape)))
    place = stepInto(b, std::move(place), isUniform);
  return place;
}

std::optional<Expression> addressOf(Builder &b, const Shape &target) {
  constexpr unsigned attempts = 12;
  for (unsigned attempt = 0; attempt < attempts && b.scope.lasting != 0; ++attempt) {
    const Variable variable = b.scope.variables[b.random.below(b.scope.lasting)];
    if (variable.isReadOnly || variable.isUniform || variable.isVolatile)
      continue;
    Place place = placeIn(b, variable, false, &target);
    if (place.isInUnion || !isSame(target, *place.shape))
      continue;
    if (place.where.kind == Kind::Prefix)
      return std::move(place.where.operands.front());
    return make(Kind::Prefix, {}, "&", {std::move(place.where)});
  }
  return std::nullopt;
}

ShapePointer randomShape(Builder &b, unsigned depth) {
  if (depth == 0) {
    const Type type = randomType(b);
    return numberShape(type, randomRange(b, type.scalar));
  }
  if (!b.kernel.records.empty() && b.random.percent(40))
    return b.random.pick(b.kernel.records);
  // Someone else's kernel gets no types.
  if (b.lid && b.has(Feature::Unions) && b.random.percent(40))
    return unionShape(b);
  if (b.lid && b.has(Feature::Structs) && b.random.percent(60))
    return structShape(b, depth);
  const ShapePointer element = randomShape(b, b.random.percent(25) ? depth - 1 : 0);
  return arrayShape(element, b.random.between(2, element->parts.empty() ? 5 : 3));
}

Expression initialiser(Builder &b, const Shape &shape, unsigned depth) {
  if (shape.kind == Shape::Kind::Number)
    return fit(b,
               depth == 0 ? randomConstant(b, shape.type) : expression(b, {shape.type, depth - 1}),
               shape);
  std::vector<Expression> parts;
  const std::size_t count =
      shape.kind == Shape::Kind::Struct ? shape.parts.size() : std::max(shape.length, 1U);
  parts.reserve(count);
  for (std::size_t index = 0; index < count; ++index)
    parts.push_back(initialiser(b, *shape.parts[shape.length == 0 ? index : 0],
                                b.random.percent(50) ? depth : 0));
  return make(Kind::List, {}, "", std::move(parts));
}

} // namespace lockstep::generate

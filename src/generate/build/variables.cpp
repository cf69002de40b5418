#include "generate/build/builder.h"

#include <algorithm>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;

/// One that is uniform stays so only if all threads assign to it together.
std::optional<Variable> writable(Builder &b, bool (*isWanted)(const Shape &)) {
  std::vector<Variable> choices;
  for (const Variable &variable : b.scope.variables)
    if (!variable.isReadOnly && (!variable.isUniform || b.scope.maySynchronise()) &&
        isWanted(*variable.shape))
      choices.push_back(variable);
  return choices.empty() ? std::nullopt : std::optional(b.random.pick(choices));
}

Expression someLanes(Builder &b, Expression vector) {
  std::vector<unsigned> lanes;
  const unsigned count = b.random.between(1, std::min(vector.type.lanes, 4U));
  while (lanes.size() < count)
    if (const unsigned lane = b.random.below(vector.type.lanes);
        !std::ranges::contains(lanes, lane))
      lanes.push_back(lane);
  const Range range = vector.range;
  const Type type = {vector.type.scalar, count};
  Expression chosen = make(Kind::Lanes, type, "", {std::move(vector)}, range);
  chosen.lanes = std::move(lanes);
  return chosen;
}

} // namespace

bool declareNumber(Builder &b, Block &block) {
  const Want want = {randomType(b), b.expressionDepth, b.random.percent(25)};
  Expression value = coarse(expression(b, want));
  if (b.random.percent(25)) {
    b.let(block, b.fresh("v"), std::move(value));
    return true;
  }
  const Variable variable = {.name = b.fresh("v"),
                             .shape = numberShape(want.type, randomRange(b, want.type.scalar)),
                             .isUniform = want.isUniform && b.scope.isConverged,
                             .isVolatile = want.type.lanes == 1 && b.has(Feature::Pointers) &&
                                           b.random.percent(10)};
  b.declare(block, variable, fit(b, std::move(value), *variable.shape));
  return true;
}

bool declareAggregate(Builder &b, Block &block) {
  const ShapePointer shape = randomShape(b, 2);
  Expression value = initialiser(b, *shape, 1);
  b.declare(block, {b.fresh("a"), shape}, std::move(value));
  return true;
}

bool declarePointer(Builder &b, Block &block) {
  const std::optional<Variable> model = writable(b, [](const Shape &) { return true; });
  if (!model || model->shape->space != Space::Private)
    return false;
  const bool takesWhole = model->shape->length == 0 && b.random.percent(60);
  const ShapePointer target = takesWhole ? model->shape : placeIn(b, *model, false).shape;
  std::optional<Expression> address = addressOf(b, *target);
  if (!address)
    return false;
  b.declare(block, {b.fresh("q"), pointerShape(target, Space::Private)}, std::move(*address));
  return true;
}

bool assignNumber(Builder &b, Block &block) {
  const std::optional<Variable> variable = writable(b, [](const Shape &) { return true; });
  if (!variable)
    return false;
  Place place = placeIn(b, *variable, variable->isUniform);
  if (place.shape->type.lanes > 1 && b.random.percent(35))
    place.where = someLanes(b, std::move(place.where));
  const Type type = place.where.type;
  Expression value = expression(b, {type, b.expressionDepth, variable->isUniform});
  // C forbids a plain copy between members of a union that overlap in part.
  if (place.isInUnion || b.random.percent(55)) {
    const std::string op = isReal(type) ? b.random.pick({"+", "-", "*"})
                                        : b.random.pick({"+", "+", "-", "^", "^", "*", "|"});
    value = arithmetic(b, op, place.where, std::move(value));
  }
  value = fit(b, std::move(value), *place.shape);
  const Expression &inner = value.kind == Kind::Cast ? value.operands.front() : value;
  const bool isUpdate = inner.kind == Kind::Binary && inner.type == promoted(type) &&
                        std::string_view("+-*^|&").contains(inner.text) && type.lanes == 1 &&
                        place.where.kind == Kind::Name &&
                        inner.operands.front().kind == Kind::Name &&
                        inner.operands.front().text == place.where.text;
  block.push_back(isUpdate ? assignment(place.where, inner.operands.back(), inner.text + "=")
                           : assignment(place.where, std::move(value)));
  return true;
}

bool assignWhole(Builder &b, Block &block) {
  const std::optional<Variable> variable = writable(
      b, [](const Shape &shape) { return shape.kind != Shape::Kind::Number && shape.length == 0; });
  if (!variable)
    return false;
  Place place = {nameOf(*variable), variable->shape};
  const auto target = [](const ShapePointer &shape, Expression pointer) {
    return pointer.kind == Kind::Prefix && pointer.text == "&"
               ? std::move(pointer.operands.front())
               : partOf(Kind::Prefix, *shape, "*", {std::move(pointer)});
  };
  while (place.shape->kind == Shape::Kind::Pointer &&
         place.shape->parts.front()->kind != Shape::Kind::Number && b.random.percent(50))
    place = {target(place.shape->parts.front(), place.where), place.shape->parts.front()};
  const bool isPointer = place.shape->kind == Shape::Kind::Pointer;
  std::optional<Expression> source =
      addressOf(b, isPointer ? *place.shape->parts.front() : *place.shape);
  if (!source)
    return false;
  block.push_back(assignment(place.where, isPointer ? *source : target(place.shape, *source)));
  return true;
}

} // namespace lockstep::generate

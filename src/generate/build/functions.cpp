#include "generate/build/builder.h"

#include <algorithm>

namespace lockstep::generate {
namespace {

constexpr unsigned mostRepeatsWithCalls = 400;

/// As they are when a kernel starts, and whenever a function starts or returns.
std::vector<Tile> ownedTiles(const Builder &b) {
  std::vector<Tile> tiles;
  tiles.reserve(b.scope.tiles.size());
  for (const Tile &tile : b.scope.tiles)
    tiles.push_back({tile.array});
  return tiles;
}

std::vector<Variable> handedDown(const Builder &b) {
  std::vector<Variable> variables = b.arguments;
  variables.push_back(*b.lid);
  for (Tile tile : b.scope.tiles) {
    const Shape &shape = *tile.array.shape;
    tile.array.shape = pointerShape(shape.parts.front(), shape.space, shape.length);
    variables.push_back(std::move(tile.array));
  }
  return variables;
}

Variable ownParameter(Builder &b) {
  const bool isWhole = (b.has(Feature::Structs) || b.has(Feature::Unions)) && b.random.percent(40);
  ShapePointer shape = randomShape(b, isWhole ? 1 : 0);
  if (shape->length != 0)
    shape = shape->parts.front();
  if (b.has(Feature::Pointers) && b.random.percent(50))
    shape = pointerShape(shape, Space::Private);
  return {b.fresh("x"), shape};
}

Expression argumentFor(Builder &b, Block &block, const Shape &shape) {
  if (shape.kind == Shape::Kind::Number)
    return fit(b, expression(b, {shape.type, 1}), shape);
  const bool isPointer = shape.kind == Shape::Kind::Pointer;
  const ShapePointer wanted =
      isPointer ? shape.parts.front()
                : *std::ranges::find(b.kernel.records, &shape, &ShapePointer::get);
  std::optional<Expression> address = addressOf(b, *wanted);
  if (address && !isPointer)
    return make(Expression::Kind::Prefix, {}, "*", {std::move(*address)});
  if (address)
    return std::move(*address);
  Expression value = initialiser(b, *wanted, 1);
  Expression name = b.declare(block, {b.fresh("a"), wanted}, std::move(value));
  return isPointer ? make(Expression::Kind::Prefix, {}, "&", {std::move(name)}) : name;
}

} // namespace

void addFunction(Builder &b) {
  const Scope outer = b.scope;
  const bool isCollective = b.has(Feature::Barriers) && b.random.percent(50);
  if (!isCollective)
    b.scope.tiles.clear();
  Function function = {.name = b.freshGlobal("f"),
                       .result = b.checksum.shape->type,
                       .parameters = handedDown(b),
                       .forbidsInlining = b.random.percent(25)};
  const std::size_t common = function.parameters.size();
  b.scope = {.variables = b.arguments, .tiles = b.scope.tiles, .isConverged = isCollective};
  b.scope.variables.push_back(*b.lid);
  for (unsigned count = b.random.between(1, 3); count > 0; --count)
    b.scope.variables.push_back(function.parameters.emplace_back(ownParameter(b)));
  b.scope.targets = {{"return", !isCollective, b.scope.tiles}};
  b.leave = [&b] {
    return Block{{.kind = Statement::Kind::Return, .operands = {nameOf(b.checksum)}}};
  };
  b.mostRepeats = 1;
  b.budget = static_cast<int>(b.random.between(3, 10));

  b.declare(function.body, b.checksum, constant(*function.result, 1));
  b.scope.variables.back().isReadOnly = true;
  fill(b, function.body, b.random.between(2, 6));
  restoreTiles(b, function.body, ownedTiles(b));
  function.body.append_range(b.leave());
  b.callees.push_back({b.kernel.functions.size(), isCollective, common, b.mostRepeats});
  b.kernel.functions.push_back(std::move(function));
  b.scope = outer;
}

bool addCall(Builder &b, Block &block) {
  if (b.callees.empty() || b.scope.isAnonymous)
    return false;
  const Callee callee = b.random.pick(b.callees);
  const Function &function = b.kernel.functions[callee.function];
  const bool hasTiles = callee.handedDown == b.arguments.size() + 1 + b.scope.tiles.size();
  const bool maySynchronise =
      b.scope.isConverged || (b.scope.isDead && b.has(Feature::DeadBarriers));
  if ((callee.isCollective && (!maySynchronise || !hasTiles)) ||
      b.scope.repeats * callee.repeats > mostRepeatsWithCalls)
    return false;
  if (callee.isCollective)
    restoreTiles(b, block, ownedTiles(b));
  std::vector<Expression> arguments;
  arguments.reserve(function.parameters.size());
  for (const Variable &parameter : function.parameters)
    arguments.push_back(arguments.size() < callee.handedDown
                            ? nameOf(parameter)
                            : argumentFor(b, block, *parameter.shape));
  b.mostRepeats = std::max(b.mostRepeats, b.scope.repeats * callee.repeats);
  // In a statement of its own, what it writes cannot meet an unsequenced read.
  Expression call =
      make(Expression::Kind::Call, *function.result, function.name, std::move(arguments));
  call.isUniform = false;
  b.let(block, b.fresh("r"), std::move(call));
  return true;
}

} // namespace lockstep::generate

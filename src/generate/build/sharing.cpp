#include "generate/build/builder.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lockstep::generate {
namespace {

using Kind = Expression::Kind;
using Use = Tile::Use;

const Shape &elementOf(const Variable &array) { return *array.shape->parts.front(); }

Expression elementAt(const Variable &array, Expression index) {
  return partOf(Kind::Index, elementOf(array), "", {nameOf(array), std::move(index)});
}

Expression ownElement(const Builder &b, const Tile &tile) {
  const Type type = {Scalar::UInt};
  Expression index = nameOf(*b.lid);
  if (tile.stride != 1)
    index = binary("*", std::move(index), constant(type, tile.stride));
  if (tile.shift != 0)
    index = binary("+", std::move(index), constant(type, tile.shift));
  if (tile.stride != 1 || tile.shift != 0)
    index = binary("%", std::move(index), constant(type, tile.array.shape->length));
  return elementAt(tile.array, std::move(index));
}

/// Its order among others of its kind does not matter. A signed sum might overflow.
std::string commutingAtomic(Builder &b, Scalar scalar) {
  return std::string("atomic_") + (scalar == Scalar::UInt && b.random.percent(50)
                                       ? b.random.pick({"add", "add", "sub"})
                                       : b.random.pick({"min", "max", "and", "or", "xor"}));
}

Expression atomicOn(Expression element, const std::string &atomic,
                    std::optional<Expression> value) {
  const Type type = element.type;
  std::vector operands = {make(Kind::Prefix, type, "&", {std::move(element)})};
  if (value)
    operands.push_back(std::move(*value));
  Expression result = builtin(atomic, type, std::move(operands));
  result.isUniform = false;
  return result;
}

Tile drawUse(Builder &b, const Tile &before) {
  Tile tile = {before.array};
  const Type type = elementOf(tile.array).type;
  const unsigned length = tile.array.shape->length;
  const bool hasAtomics = b.has(Feature::AtomicReductions) && type.lanes == 1 &&
                          widthOf(type.scalar) == 32 && !isReal(type);
  if (hasAtomics && b.random.percent(40)) {
    tile.use = Use::Accumulate;
    tile.atomic = commutingAtomic(b, type.scalar);
  } else if (b.random.percent(before.use == Use::Read ? 20 : 70)) {
    tile.use = Use::Read;
  } else if (b.random.percent(40)) {
    const unsigned stride = b.random.between(1, length);
    tile.stride = std::gcd(stride, length) == 1 ? stride : 1;
    tile.shift = b.random.below(length);
  }
  return tile;
}

/// Its flags name at least the memory whose use changes.
void passBarrier(Builder &b, Block &block, std::vector<Tile> after) {
  bool fencesGlobal = b.random.percent(15);
  bool fencesLocal = b.random.percent(50);
  for (const auto &[now, then] : std::views::zip(b.scope.tiles, after))
    if (!now.isUsedLike(then))
      (now.array.shape->space == Space::Global ? fencesGlobal : fencesLocal) = true;
  block.push_back({.kind = Statement::Kind::Barrier,
                   .text = !fencesGlobal ? "CLK_LOCAL_MEM_FENCE"
                           : fencesLocal ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"
                                         : "CLK_GLOBAL_MEM_FENCE"});
  b.scope.tiles = std::move(after);
}

} // namespace

bool addBarrier(Builder &b, Block &block) {
  if (!b.scope.isConverged && !(b.scope.isDead && b.has(Feature::DeadBarriers)))
    return false;
  std::vector<Tile> after = b.scope.tiles;
  for (Tile &tile : after)
    if (b.random.percent(80))
      tile = drawUse(b, tile);
  passBarrier(b, block, std::move(after));
  if (b.random.percent(60))
    useTile(b, block);
  return true;
}

void restoreTiles(Builder &b, Block &block, const std::vector<Tile> &tiles) {
  if (b.scope.isDead)
    b.scope.tiles = tiles;
  else if (!std::ranges::equal(b.scope.tiles, tiles, &Tile::isUsedLike))
    passBarrier(b, block, tiles);
}

std::optional<Expression> readTile(Builder &b, bool isUniform) {
  if (b.scope.tiles.empty())
    return std::nullopt;
  const Tile tile = b.random.pick(b.scope.tiles);
  if (tile.use == Use::Read)
    return elementAt(tile.array, subscript(b, tile.array.shape->length, isUniform));
  return tile.use == Use::Own && !isUniform ? std::optional(ownElement(b, tile)) : std::nullopt;
}

bool useTile(Builder &b, Block &block) {
  if (b.scope.tiles.empty())
    return false;
  const Tile tile = b.random.pick(b.scope.tiles);
  const Shape &element = elementOf(tile.array);
  if (tile.use == Use::Own) {
    Expression value = fit(b, expression(b, {element.type, b.expressionDepth}), element);
    block.push_back(assignment(ownElement(b, tile), std::move(value)));
    return true;
  }
  Expression any = elementAt(tile.array, subscript(b, tile.array.shape->length, false));
  if (tile.use == Use::Read)
    b.let(block, b.fresh("v"), std::move(any));
  else
    block.push_back(
        evaluation(atomicOn(std::move(any), tile.atomic, expression(b, {element.type, 1}))));
  return true;
}

std::optional<Expression> newTotal(Builder &b, const std::string &atomic,
                                   std::optional<Expression> value) {
  if (!b.totals || b.usedTotals == b.totals->shape->length)
    return std::nullopt;
  return atomicOn(elementAt(*b.totals, constant({Scalar::Int}, b.usedTotals++)), atomic,
                  std::move(value));
}

bool addToTotal(Builder &b, Block &block) {
  const std::string atomic = commutingAtomic(b, Scalar::UInt);
  std::optional<Expression> total = newTotal(b, atomic, expression(b, {{Scalar::UInt}, 1}));
  if (total)
    block.push_back(evaluation(std::move(*total)));
  return total.has_value();
}

bool addAtomicSection(Builder &b, Block &block) {
  if (!b.totals || b.usedTotals + 2 > b.totals->shape->length || b.scope.isAnonymous)
    return false;
  const Type type = {Scalar::UInt};
  Expression ticket = *newTotal(b, "atomic_inc", std::nullopt);
  const Variable sum = {b.fresh("h"), numberShape(type)};
  Expression report = *newTotal(b, "atomic_add", nameOf(sum));

  const Scope outer = std::exchange(b.scope, {.variables = b.arguments,
                                              .isConverged = false,
                                              .isAnonymous = true,
                                              .depth = b.scope.depth + 1,
                                              .repeats = b.scope.repeats});
  const Variable outerSum = std::exchange(b.checksum, sum);
  Block section = {declaration(sum, constant(type, 1))};
  fill(b, section, b.random.between(1, 4));
  section.push_back(evaluation(std::move(report)));
  b.checksum = outerSum;
  b.scope = outer;
  block.push_back(onlyIf(comparison("==", std::move(ticket), constant(type, b.random.below(6))),
                         std::move(section)));
  return true;
}

} // namespace lockstep::generate

#include "generate/build/builder.h"

#include <algorithm>
#include <numeric>

namespace lockstep::generate {
namespace {

struct StatementKind {
  bool (*add)(Builder &, Block &);
  unsigned weight;
  /// The kernel must have one of them, if any is named.
  std::vector<Feature> needs;
};

const std::vector<StatementKind> &statementKinds() {
  using enum Feature;
  static const std::vector<StatementKind> kinds = {
      {declareNumber, 14},
      {assignNumber, 20},
      {addIf, 10},
      {declareAggregate, 6, {Structs, Unions}},
      {declarePointer, 6, {Pointers}},
      {assignWhole, 5, {Structs, Unions, Pointers}},
      {addLoop, 10, {Loops}},
      {addSwitch, 4, {Switches}},
      {addLabelledScope, 2, {Jumps}},
      {addJump, 7, {Jumps}},
      {addDeadBlock, 7, {DeadBlocks, Pruning}},
      {addCall, 8, {Functions}},
      {addBarrier, 13, {Barriers}},
      {useTile, 10, {Barriers}},
      {addToTotal, 4, {AtomicReductions}},
      {addAtomicSection, 4, {AtomicSections}},
      {addSubGroupOperation, 9, {SubGroups}},
      {addCollective, 9, {Collectives}},
  };
  return kinds;
}

void addStatement(Builder &b, Block &block) {
  const unsigned total = std::reduce(b.weights.begin(), b.weights.end());
  for (bool isAdded = false; !isAdded;) {
    std::size_t kind = 0;
    for (unsigned draw = b.random.below(total); draw >= b.weights[kind]; ++kind)
      draw -= b.weights[kind];
    isAdded = statementKinds()[kind].add(b, block);
  }
}

Expression laneOf(const Expression &vector, unsigned lane) {
  Expression chosen = make(Expression::Kind::Lanes, {vector.type.scalar}, "", {vector});
  chosen.lanes = {lane};
  return chosen;
}

bool storeReal(Builder &b, Block &block, const Expression &value) {
  for (const Variable &buffer : b.realOutputs) {
    const Shape &element = *buffer.shape->parts.front();
    if (element.type != value.type || b.scope.isAnonymous || b.random.percent(30))
      continue;
    const Type index = {Scalar::UInt};
    Expression slot = binary("+", binary("*", nameOf(*b.gid), constant(index, Builder::realSlots)),
                             constant(index, b.random.below(Builder::realSlots)));
    block.push_back(assignment(
        partOf(Expression::Kind::Index, element, "", {nameOf(buffer), std::move(slot)}), value));
    return true;
  }
  return false;
}

} // namespace

void drawWeights(Builder &b) {
  b.weights.clear();
  for (const StatementKind &kind : statementKinds()) {
    const bool isAllowed = kind.needs.empty() || std::ranges::any_of(kind.needs, [&](Feature need) {
                             return b.has(need);
                           });
    b.weights.push_back(isAllowed ? kind.weight * b.random.between(1, 3) : 0);
  }
}

void observe(Builder &b, Block &block, const Expression &value) {
  const Type sum = b.checksum.shape->type;
  std::optional<Expression> all;
  const unsigned lanes = value.type.lanes;
  const unsigned first = b.random.below(lanes);
  for (unsigned count = 0; count < std::min(lanes, 3U); ++count) {
    Expression part = lanes == 1 ? value : laneOf(value, (first + count) % lanes);
    if (isReal(part.type) && storeReal(b, block, part))
      continue;
    if (const Type real = part.type; isReal(real))
      part = builtin("convert_sat", withSign(sum, true),
                     {binary("*", std::move(part), constant(real, 4096))});
    part = cast(std::move(part), sum.scalar);
    all = all ? binary(count == 1 ? "-" : "^", std::move(*all), std::move(part)) : std::move(part);
  }
  if (all)
    block.push_back(assignment(
        nameOf(b.checksum),
        binary("+", binary("*", nameOf(b.checksum), constant(sum, 31)), std::move(*all))));
}

void fill(Builder &b, Block &block, unsigned statements) {
  const std::size_t older = b.scope.variables.size();
  for (unsigned count = 0; count < statements && (count == 0 || b.budget > 0); ++count) {
    --b.budget;
    addStatement(b, block);
  }
  for (std::size_t index = older; index < b.scope.variables.size(); ++index) {
    const Variable variable = b.scope.variables[index];
    for (unsigned count = variable.shape->kind == Shape::Kind::Number ? 1 : 2; count > 0; --count)
      observe(b, block, placeIn(b, variable, false).where);
  }
}

} // namespace lockstep::generate

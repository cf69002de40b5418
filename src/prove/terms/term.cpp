#include "prove/terms/term.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

std::size_t mix(std::size_t hash, Int value) {
  const auto folded =
      static_cast<std::size_t>(value) ^ (static_cast<std::size_t>(value >> 64) * 31);
  hash = (hash ^ folded) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 29);
}

std::size_t hashOf(const Node &node) {
  std::size_t hash = mix(static_cast<std::size_t>(node.kind) << 56, node.value);
  hash = mix(hash, std::hash<const Symbol *>{}(node.symbol));
  for (const Term operand : node.operands)
    hash = mix(hash, operand->id);
  for (const Int coefficient : node.coefficients)
    hash = mix(hash, coefficient);
  return hash;
}

Traits ownTraits(const Node &node) {
  switch (node.kind) {
  case Kind::Product: return trait::nonlinear;
  case Kind::Apply: return node.symbol->traits | (node.operands.empty() ? 0 : trait::compound);
  case Kind::Quotient:
  case Kind::Remainder:
    return trait::compound | (node.operands[1].isConstant() ? 0 : trait::nonlinear);
  case Kind::PowerOfTwo: return trait::compound | trait::power;
  case Kind::BitAnd: return trait::compound | trait::bitwise;
  case Kind::Choice: return trait::compound;
  default: return 0;
  }
}

/// The values that one arm of a choice can have while the condition `difference >= 0` holds, where
/// the arm is that difference or its negative but for a constant: this bounds min, max and abs.
Range armRange(Term arm, Term difference, bool holds, Range range) {
  const auto partsOf = [](Term term) {
    return term->kind == Kind::Sum ? std::pair(term->operands, term->coefficients)
                                   : std::pair(std::vector{term}, std::vector<Int>{1});
  };
  const auto constantOf = [](Term term) { return term->kind == Kind::Sum ? term->value : 0; };
  const auto [armParts, armScales] = partsOf(arm);
  const auto [parts, scales] = partsOf(difference);
  if (armParts != parts)
    return range;
  const Range known =
      (holds ? Range{0, infinity} : Range{-infinity, -1}) - Range::only(constantOf(difference));
  for (const Int sign : {1, -1})
    if (std::ranges::equal(armScales, scales, [&](Int a, Int b) { return a == sign * b; })) {
      const Range narrowed = range.meet(known * sign + Range::only(constantOf(arm)));
      return narrowed.empty() ? range : narrowed;
    }
  return range;
}

Range choiceRange(const Node &node, const std::function<Range(Term)> &rangeOf) {
  const Term condition = node.operands[0];
  const Range whenTrue = rangeOf(node.operands[1]);
  const Range whenFalse = rangeOf(node.operands[2]);
  if (condition->kind != Kind::NonNegative)
    return whenTrue.join(whenFalse);
  return armRange(node.operands[1], condition->operands[0], true, whenTrue)
      .join(armRange(node.operands[2], condition->operands[0], false, whenFalse));
}

} // namespace

Range rangeFromOperands(const Node &node, const std::function<Range(Term)> &rangeOf) {
  const std::vector<Term> &operands = node.operands;
  switch (node.kind) {
  case Kind::Constant: return Range::only(node.value);
  case Kind::Sum: {
    Range range = Range::only(node.value);
    for (std::size_t i = 0; i < operands.size(); ++i)
      range = range + rangeOf(operands[i]) * node.coefficients[i];
    return range;
  }
  case Kind::Product: {
    Range range = Range::only(1);
    for (const Term factor : operands)
      range = range * rangeOf(factor);
    return range;
  }
  case Kind::Apply: return node.symbol->range;
  case Kind::Quotient: return quotient(rangeOf(operands[0]), rangeOf(operands[1]));
  case Kind::Remainder: return remainder(rangeOf(operands[0]), rangeOf(operands[1]));
  case Kind::PowerOfTwo: return powerOfTwo(rangeOf(operands[0]));
  case Kind::BitAnd: return bitAnd(rangeOf(operands[0]), rangeOf(operands[1]));
  case Kind::Choice: return choiceRange(node, rangeOf);
  default: return {0, 1};
  }
}

void visitParts(Term term, TermSet &seen, const std::function<void(Term)> &visit) {
  if (!seen.insert(term).second)
    return;
  for (const Term operand : term->operands)
    visitParts(operand, seen, visit);
  visit(term);
}

bool hasPart(Term term, const std::function<bool(Term)> &fits) {
  bool found = false;
  TermSet seen;
  visitParts(term, seen, [&](Term part) { found = found || fits(part); });
  return found;
}

bool mentions(Term term, Term part) {
  TermSet seen;
  const auto search = [&](this const auto &self, Term whole) -> bool {
    if (whole->id <= part->id || (whole->traits & part->traits) != part->traits)
      return whole == part;
    return !whole->operands.empty() && seen.insert(whole).second &&
           std::ranges::any_of(whole->operands, self);
  };
  return search(term);
}

Term twinOf(Term variable) {
  Symbol twin = *variable->symbol;
  twin.name += "'";
  twin.traits |= trait::twin;
  return variable.pool().apply(std::move(twin));
}

TermPool::Knowing::Knowing(TermPool &terms, RangeOracle *oracle)
    : pool_(terms), previous_(std::exchange(terms.oracle_, oracle)) {}

TermPool::TermPool() {
  trueTerm_ = intern({.kind = Kind::And});
  falseTerm_ = intern({.kind = Kind::Or});
  bits_ = {intern({.value = 0}), intern({.value = 1})};
}

bool TermPool::SameNode::operator()(const Node *a, const Node *b) const {
  return a->kind == b->kind && a->value == b->value && a->symbol == b->symbol &&
         a->operands == b->operands && a->coefficients == b->coefficients;
}

Term TermPool::constant(Int value) {
  return value == 0 || value == 1 ? bits_[static_cast<std::size_t>(value)]
                                  : intern({.value = value});
}

Term TermPool::apply(Symbol symbol, std::vector<Term> arguments) {
  if (symbol.range.lo == symbol.range.hi)
    return constant(symbol.range.lo);
  auto [found, last] = symbols_.equal_range(symbol.name);
  while (found != last &&
         (found->second.range != symbol.range || found->second.traits != symbol.traits))
    ++found;
  if (found == last) {
    std::string name = symbol.name;
    found = symbols_.emplace(std::move(name), std::move(symbol));
  }
  return intern({.kind = Kind::Apply, .operands = std::move(arguments), .symbol = &found->second});
}

Term TermPool::intern(Node node) {
  ++work;
  node.hash = hashOf(node);
  if (const auto found = index_.find(&node); found != index_.end())
    return Term(*found);
  if (magnitude(node.value) > largestConstant)
    throw TooComplex();
  node.id = static_cast<std::uint32_t>(nodes_.size());
  node.pool = this;
  node.traits = ownTraits(node);
  for (const Term operand : node.operands)
    node.traits |= operand->traits;
  node.range = rangeFromOperands(node, [](Term operand) { return operand->range; });
  const Node *stored = &nodes_.emplace_back(std::move(node));
  index_.insert(stored);
  return Term(stored);
}

Range TermPool::rangeOf(Term term) const {
  return oracle_ != nullptr && !term.isConstant() ? oracle_->rangeOf(term) : term->range;
}

void TermPool::noteMultiplier(Term factor) {
  constexpr std::size_t mostKept = 32;
  if (seenMultipliers_.size() < mostKept && !std::ranges::contains(seenMultipliers_, factor))
    seenMultipliers_.push_back(factor);
}

} // namespace lockstep::prove

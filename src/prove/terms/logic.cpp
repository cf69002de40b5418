#include "prove/terms/logic.h"

#include "prove/terms/polynomial.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <iterator>

namespace lockstep::prove {
namespace {

bool choosesAConstant(Term term) {
  return term->kind == Kind::Choice && term->operands[1].isConstant() &&
         term->operands[2].isConstant();
}

/// A test of one choice between constants is a test of its condition: this undoes C's round trip
/// from comparison to integer and back.
std::optional<Term> testArms(const Polynomial &p, Term (*test)(Term)) {
  if (p.addends.size() != 1 || !choosesAConstant(p.addends[0].monomial))
    return std::nullopt;
  const auto [picked, coefficient] = p.addends[0];
  const auto arm = [&](std::size_t i) {
    return test(picked->operands[i] * coefficient + p.constant);
  };
  return formulaChoice(picked->operands[0], arm(1), arm(2));
}

Term leaf(Kind kind, Term operand) {
  return operand.pool().intern({.kind = kind, .operands = {operand}});
}

bool holds(const std::vector<Term> &sorted, Term formula) {
  return std::ranges::binary_search(sorted, formula, OlderTerm{});
}

Term connect(TermPool &pool, Kind kind, const std::vector<Term> &formulas) {
  const Term absorbing = pool.truth(kind == Kind::Or);
  std::vector<Term> parts;
  for (const Term formula : formulas) {
    if (formula == absorbing)
      return absorbing;
    if (formula->kind == kind)
      parts.append_range(formula->operands);
    else
      parts.push_back(formula);
  }
  std::ranges::sort(parts, OlderTerm{});
  parts.erase(std::ranges::unique(parts).begin(), parts.end());
  if (parts.size() == 1)
    return parts[0];
  // Only negations that exist already can be among the parts.
  if (std::ranges::any_of(
          parts, [&](Term p) { return p->negation.exists() && holds(parts, p->negation); }))
    return absorbing;
  return pool.intern({.kind = kind, .operands = std::move(parts)});
}

Term negate(Term formula) {
  TermPool &pool = formula.pool();
  // The result is remembered, so it must hold in every context.
  const TermPool::Knowing nothing(pool, nullptr);
  switch (formula->kind) {
  case Kind::NonNegative: return leaf(Kind::NonNegative, -formula->operands[0] - 1);
  case Kind::Zero: return leaf(Kind::NonZero, formula->operands[0]);
  case Kind::NonZero: return leaf(Kind::Zero, formula->operands[0]);
  default: break;
  }
  std::vector<Term> parts;
  parts.reserve(formula->operands.size());
  for (const Term part : formula->operands)
    parts.push_back(!part);
  return connect(pool, formula->kind == Kind::And ? Kind::Or : Kind::And, parts);
}

} // namespace

Term nonNegative(Term a) {
  TermPool &pool = a.pool();
  const Range range = pool.rangeOf(a);
  if (range.lo >= 0 || range.hi < 0)
    return pool.truth(range.lo >= 0);
  Polynomial p = Polynomial::of(a);
  p.divideBy(p.content());
  if (const std::optional<Term> tested = testArms(p, nonNegative))
    return *tested;
  if (const auto [atom, sign] = p.addends[0];
      p.addends.size() == 1 && atom->kind == Kind::Quotient && atom->operands[1].isConstant()) {
    const Term divisor = atom->operands[1];
    return sign > 0 ? atom->operands[0] >= divisor * -p.constant
                    : atom->operands[0] < divisor * (p.constant + 1);
  }
  return leaf(Kind::NonNegative, p.toTerm(pool));
}

Term zero(Term a) {
  TermPool &pool = a.pool();
  const Range range = pool.rangeOf(a);
  if (!range.contains(0) || range.lo == range.hi)
    return pool.truth(range.contains(0));
  Polynomial p = Polynomial::of(a);
  const Int content = p.content();
  if (p.constant % content != 0)
    return pool.truth(false);
  p.divideBy(content);
  if (const std::optional<Term> tested = testArms(p, zero))
    return *tested;
  return leaf(Kind::Zero, (p.addends[0].coefficient < 0 ? p.scaled(-1) : p).toTerm(pool));
}

Term operator!(Term formula) {
  if (!formula->negation.exists()) {
    formula->negation = negate(formula);
    if (!formula->negation->negation.exists())
      formula->negation->negation = formula;
  }
  return formula->negation;
}

Term allOf(TermPool &pool, const std::vector<Term> &formulas) {
  return connect(pool, Kind::And, formulas);
}

Term anyOf(TermPool &pool, const std::vector<Term> &formulas) {
  return connect(pool, Kind::Or, formulas);
}

Term formulaChoice(Term condition, Term whenTrue, Term whenFalse) {
  if (whenTrue.isTrue() || whenTrue == condition)
    return condition || whenFalse;
  if (whenFalse.isTrue())
    return !condition || whenTrue;
  return (condition && whenTrue) || (!condition && whenFalse);
}

Term inRange(Term a, const Range &range) {
  const Term always = a.pool().truth(true);
  return (range.lo > -infinity ? a >= range.lo : always) &&
         (range.hi < infinity ? a <= range.hi : always);
}

std::vector<Term> conjunctsOf(Term formula) {
  return formula->kind == Kind::And ? formula->operands : std::vector{formula};
}

Term beyond(Term formula, Term given) {
  std::vector<Term> left;
  std::ranges::set_difference(conjunctsOf(formula), conjunctsOf(given), std::back_inserter(left),
                              OlderTerm{});
  return allOf(formula.pool(), left);
}

Term decidedBy(Term term, Term given) {
  if (!term->has(trait::compound) || given.isTrue() || given.isFalse())
    return term;
  Substitution decided;
  for (const Term part : conjunctsOf(given))
    decided.bind(part, term.pool().truth(true));
  return decided(term);
}

Term sharedConjuncts(const std::vector<Term> &formulas) {
  std::vector<Term> shared = conjunctsOf(formulas[0]);
  for (const Term formula : formulas) {
    const std::vector<Term> parts = conjunctsOf(formula);
    std::erase_if(shared, [&](Term part) { return !holds(parts, part); });
  }
  return allOf(formulas[0].pool(), shared);
}

} // namespace lockstep::prove

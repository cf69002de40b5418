#include "prove/solve/lemmas.h"

#include "prove/solve/radix.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostDivisionsPaired = 8;

Term withKind(Term division, Kind kind) {
  return division.pool().intern({.kind = kind, .operands = division->operands});
}

/// Of each division by something other than a constant.
std::vector<Term> quotientsIn(Term formula) {
  std::vector<Term> quotients;
  TermSet seen;
  if (formula->has(trait::nonlinear))
    visitParts(formula, seen, [&](Term part) {
      const bool divides = part->kind == Kind::Quotient || part->kind == Kind::Remainder;
      if (divides && !part->operands[1].isConstant())
        if (const Term whole = withKind(part, Kind::Quotient);
            !std::ranges::contains(quotients, whole))
          quotients.push_back(whole);
    });
  return quotients;
}

/// Zero, if the divisor is positive.
Term excessOf(Term whole) {
  return whole->operands[0] - whole->operands[1] * whole - withKind(whole, Kind::Remainder);
}

} // namespace

Term definitionsOfDivisions(Term formula) {
  std::vector<Term> definitions;
  for (const Term whole : quotientsIn(formula)) {
    const Term divisor = whole->operands[1];
    definitions.push_back(
        implies(divisor >= 1, zero(excessOf(whole)) && withKind(whole, Kind::Remainder) < divisor));
  }
  return allOf(formula.pool(), definitions);
}

Term radixLemmasFor(Term formula) {
  std::vector<Term> lemmas;
  TermSet seen;
  if (formula->has(trait::nonlinear))
    visitParts(formula, seen, [&](Term part) {
      if (part->kind == Kind::Zero)
        lemmas.append_range(radixLemmas(part->operands[0]));
    });
  const std::vector<Term> quotients = quotientsIn(formula);
  for (std::size_t i = 0; i < quotients.size(); ++i) {
    const Term whole = quotients[i];
    const Term divisor = whole->operands[1];
    lemmas.append_range(radixLemmas(excessOf(whole)));
    for (std::size_t j = 0; j < i && i < mostDivisionsPaired; ++j)
      if (const Term other = quotients[j]; other->operands[1] == divisor)
        lemmas.append_range(
            radixLemmas(whole->operands[0] - other->operands[0] - divisor * (whole - other)));
  }
  return allOf(formula.pool(), lemmas);
}

} // namespace lockstep::prove

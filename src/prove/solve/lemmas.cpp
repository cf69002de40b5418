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

} // namespace

Term nonlinearLemmas(Term formula) {
  TermPool &pool = formula.pool();
  if (!formula->has(trait::nonlinear))
    return pool.truth(true);
  std::vector<Term> lemmas;
  std::vector<Term> quotients;
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    if (part->kind == Kind::Zero)
      lemmas.append_range(radixLemmas(part->operands[0]));
    const bool divides = part->kind == Kind::Quotient || part->kind == Kind::Remainder;
    if (divides && !part->operands[1].isConstant())
      if (const Term whole = withKind(part, Kind::Quotient);
          !std::ranges::contains(quotients, whole))
        quotients.push_back(whole);
  });

  for (std::size_t i = 0; i < quotients.size(); ++i) {
    const Term whole = quotients[i];
    const Term rest = withKind(whole, Kind::Remainder);
    const Term dividend = whole->operands[0];
    const Term divisor = whole->operands[1];
    const Term definition = dividend - divisor * whole - rest;
    lemmas.push_back(implies(divisor >= 1, zero(definition) && rest < divisor));
    lemmas.append_range(radixLemmas(definition));
    for (std::size_t j = 0; j < i && i < mostDivisionsPaired; ++j)
      if (const Term other = quotients[j]; other->operands[1] == divisor)
        lemmas.append_range(radixLemmas(dividend - other->operands[0] - divisor * (whole - other)));
  }
  return allOf(pool, lemmas);
}

} // namespace lockstep::prove

#include "prove/terms/substitution.h"

#include "prove/terms/bits.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

namespace lockstep::prove {

void Substitution::bind(Term atom, Term replacement) {
  results_[atom] = replacement;
  touched_ |= atom->traits;
  touchesEverything_ |= atom->traits == 0;
}

Term Substitution::operator()(Term term) {
  if (term.isConstant() || (!touchesEverything_ && !term->has(touched_)))
    return term;
  if (const auto found = results_.find(term); found != results_.end())
    return found->second;
  if (term->operands.empty())
    return term;
  const Term result = rebuild(term);
  results_.emplace(term, result);
  return result;
}

Term Substitution::rebuild(Term term) {
  if (term->kind == Kind::Choice)
    if (const Term condition = (*this)(term->operands[0]);
        condition.isTrue() || condition.isFalse())
      return (*this)(term->operands[condition.isTrue() ? 1 : 2]);

  std::vector<Term> parts;
  parts.reserve(term->operands.size());
  for (const Term operand : term->operands)
    parts.push_back((*this)(operand));
  return withOperands(term, std::move(parts));
}

Term withOperands(Term term, std::vector<Term> parts) {
  TermPool &pool = term.pool();
  const bool unchanged = parts == term->operands;

  switch (term->kind) {
  case Kind::Sum: {
    if (unchanged)
      return term;
    Polynomial sum{.constant = term->value};
    for (std::size_t i = 0; i < parts.size(); ++i)
      sum.add(Polynomial::of(parts[i]), term->coefficients[i]);
    return sum.toTerm(pool);
  }
  case Kind::Product:
    return unchanged ? term
                     : *std::ranges::fold_left_first(parts, [](Term a, Term b) { return a * b; });
  case Kind::Apply:
    return pool.intern({.kind = Kind::Apply, .operands = std::move(parts), .symbol = term->symbol});
  case Kind::Quotient: return quotient(parts[0], parts[1]);
  case Kind::Remainder: return remainder(parts[0], parts[1]);
  case Kind::PowerOfTwo: return powerOfTwo(parts[0]);
  case Kind::BitAnd: return bitAnd(parts[0], parts[1]);
  case Kind::Choice: return choice(parts[0], parts[1], parts[2]);
  case Kind::NonNegative: return nonNegative(parts[0]);
  case Kind::Zero: return zero(parts[0]);
  case Kind::NonZero: return !zero(parts[0]);
  case Kind::And: return unchanged ? term : allOf(pool, parts);
  case Kind::Or: return unchanged ? term : anyOf(pool, parts);
  case Kind::Constant: break;
  }
  return term;
}

} // namespace lockstep::prove

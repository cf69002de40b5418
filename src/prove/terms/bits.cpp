#include "prove/terms/bits.h"

#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <utility>

namespace lockstep::prove {
namespace {

/// More runs of ones than this make a sum that is harder than the mask.
constexpr unsigned mostRunsInMask = 4;

bool isBit(Term a) { return a.pool().rangeOf(a).within({0, 1}); }

/// The largest power of two that is known to divide a term; `infinity` for zero.
Int alignmentOf(Term a) {
  const auto ofSum = [](Term term) {
    const Polynomial p = Polynomial::of(term);
    const Int divisor = greatestCommonDivisor(p.content(), p.constant);
    return divisor == 0 ? infinity : divisor & -divisor;
  };
  if (a->kind == Kind::Choice)
    return std::min(alignmentOf(a->operands[1]), alignmentOf(a->operands[2]));
  return std::max(ofSum(a), ofSum(expandRemainders(a)));
}

bool liesBelow(Term low, Term high) {
  return low.pool().rangeOf(low).within({0, alignmentOf(high) - 1});
}

/// Adds up the fields of `a` that the runs of ones in the mask select.
std::optional<Term> selectFields(Term a, Int mask) {
  if (mask < 0) {
    const std::optional<Term> cleared = selectFields(a, ~mask);
    if (cleared && isPowerOfTwo(-mask))
      return quotient(a, -mask) * -mask;
    return cleared ? std::optional(a - *cleared) : std::nullopt;
  }
  Term result = a.pool().constant(0);
  for (unsigned runs = 0; mask != 0; ++runs) {
    if (runs == mostRunsInMask)
      return std::nullopt;
    const Int first = mask & -mask;
    const Int carried = mask + first;
    const Int past = carried & -carried;
    result = result + remainder(quotient(a, first), past / first) * first;
    mask &= ~(past - 1);
  }
  return result;
}

} // namespace

Term bitAnd(Term a, Term b) {
  TermPool &pool = a.pool();
  if (a == b)
    return a;
  if (a.isConstant() && b.isConstant())
    return pool.constant(a->value & b->value);
  for (const auto &[value, mask] : {std::pair(a, b), std::pair(b, a)}) {
    if (mask.isConstant() && !(isBit(value) && isBit(mask)))
      if (const std::optional<Term> fields = selectFields(value, mask->value))
        return *fields;
    if (const Term modulus = mask + 1; modulus->kind == Kind::PowerOfTwo)
      return remainder(value, modulus);
    if (liesBelow(value, mask))
      return pool.constant(0);
  }
  if (isBit(a) && isBit(b))
    return indicator(a > 0 && b > 0);
  if (b->id < a->id)
    std::swap(a, b);
  return pool.intern({.kind = Kind::BitAnd, .operands = {a, b}});
}

Term bitOr(Term a, Term b) {
  return isBit(a) && isBit(b) ? indicator(a > 0 || b > 0) : a + b - bitAnd(a, b);
}

Term bitXor(Term a, Term b) {
  if (isBit(a) && isBit(b) && !a.isConstant() && !b.isConstant())
    return indicator(formulaChoice(a > 0, b <= 0, b > 0));
  return a + b - bitAnd(a, b) * 2;
}

} // namespace lockstep::prove

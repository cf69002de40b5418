#include "prove/model/recurrence.h"

#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"
#include "prove/terms/substitution.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// The divisor of the first division by a constant in a term.
Int divisorIn(Term term) {
  if (term->kind == Kind::Choice)
    term = term->operands[1];
  const bool divides = term->kind == Kind::Quotient && term->operands[1].isConstant();
  return divides ? term->operands[1]->value : 0;
}

} // namespace

std::optional<Recurrence> Recurrence::guess(const Trial &trial, std::span<const Trial> all,
                                            Term counter) {
  const auto invariant = [&](Term term) { return !term->has(counter->traits); };
  const Term first = trial.first.term;
  if (const Term step = trial.next - trial.placeholder; invariant(step)) {
    if (!step.isConstant() && !step->has(trait::ids))
      counter.pool().noteMultiplier(step);
    return Recurrence(Shape::Linear, first + step * counter, counter, step);
  }
  if (trial.period != 0)
    if (const Term step = reduceModulo(trial.unwrappedNext - trial.placeholder, trial.period);
        invariant(step))
      return Recurrence(Shape::Wrapping, first + step * counter, counter, step,
                        counter.pool().constant(trial.period));
  if (trial.next->kind == Kind::Remainder) {
    const Term step = trial.next->operands[0] - trial.placeholder;
    const Term modulus = trial.next->operands[1];
    if (invariant(step) && invariant(modulus)) {
      const Term turned = remainder(first + step * counter, modulus);
      const bool startsInside = trial.first.range.within({0, modulus->range.lo - 1});
      return Recurrence(Shape::Cyclic, startsInside ? turned : choice(counter <= 0, first, turned),
                        counter, step, modulus);
    }
  }
  if (const std::optional<Recurrence> geometric = guessGeometric(trial, counter))
    return geometric;
  if (std::ranges::none_of(all,
                           [&](const Trial &x) { return mentions(trial.next, x.placeholder); }))
    return Recurrence(Shape::Delayed,
                      choice(counter <= 0, first, Substitution(counter, counter - 1)(trial.next)),
                      counter, trial.next);
  return guessAlternating(trial, all, counter);
}

std::optional<Recurrence> Recurrence::guessGeometric(const Trial &trial, Term counter) {
  TermPool &pool = counter.pool();
  const Term first = trial.first.term;
  const auto power = [&](Int base) { return powerOfTwo(counter * (bitLength(base) - 1)); };
  // The power stops growing at 2^64. By then a variable that has doubled within its type is zero,
  // and one that is halved has stopped changing. A pointer's offset has no type to stay within.
  if (trial.period == 0)
    return std::nullopt;
  if (const Int factor = Polynomial::of(trial.next).coefficientOf(trial.placeholder);
      isPowerOfTwo(factor) && trial.next == trial.placeholder * factor)
    return Recurrence(Shape::Doubling, first * power(factor), counter, pool.constant(factor));
  const Int divisor = divisorIn(trial.next);
  if (!isPowerOfTwo(divisor))
    return std::nullopt;
  const Term by = pool.constant(divisor);
  if (trial.next == quotient(trial.placeholder, by))
    return Recurrence(Shape::Halving, quotient(first, power(divisor)), counter, by);
  if (trial.next == truncatedQuotient(trial.placeholder, by))
    return Recurrence(Shape::Truncating, truncatedQuotient(first, power(divisor)), counter, by);
  return std::nullopt;
}

std::optional<Recurrence> Recurrence::guessAlternating(const Trial &trial,
                                                       std::span<const Trial> all, Term counter) {
  Substitution atFirst;
  for (const Trial &other : all)
    atFirst.bind(other.placeholder, other.first.term);
  Substitution atSecond;
  for (const Trial &other : all)
    if (other.placeholder == trial.placeholder || mentions(trial.next, other.placeholder))
      atSecond.bind(other.placeholder, atFirst(other.next));
  const Term second = atFirst(trial.next);
  if (second->has(counter->traits) || atSecond(trial.next) != trial.first.term)
    return std::nullopt;
  return Recurrence(Shape::Alternating,
                    choice(remainder(counter, 2) <= 0, trial.first.term, second), counter, second);
}

bool Recurrence::follows(Term next, Term unwrappedNext) const {
  switch (shape_) {
  case Shape::Linear: return next == closedForm_ + step_;
  case Shape::Wrapping: return remainder(unwrappedNext - closedForm_ - step_, modulus_).is(0);
  case Shape::Cyclic: return next == remainder(closedForm_ + step_, modulus_);
  case Shape::Doubling: return next == closedForm_ * step_;
  case Shape::Halving: return next == quotient(closedForm_, step_);
  case Shape::Truncating: return next == truncatedQuotient(closedForm_, step_);
  case Shape::Delayed: return next == step_;
  case Shape::Alternating: break;
  }
  Substitution even(counter_, counter_ * 2);
  Substitution odd(counter_, counter_ * 2 + 1);
  return even(next) == odd(closedForm_) && odd(next) == even(closedForm_);
}

} // namespace lockstep::prove

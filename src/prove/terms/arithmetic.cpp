#include "prove/terms/arithmetic.h"

#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostAddendsInProduct = 256;
constexpr std::size_t highestDegree = 8;

Term sum(Term a, Term b, Int scale) {
  Polynomial result = Polynomial::of(a);
  result.add(Polynomial::of(b), scale);
  return result.toTerm(a.pool());
}

bool canMultiplyOut(const Polynomial &a, const Polynomial &b) {
  const auto largest = [](const Polynomial &p) {
    Int result = magnitude(p.constant);
    for (const Addend &addend : p.addends)
      result = std::max(result, magnitude(addend.coefficient));
    return result;
  };
  const auto degree = [](const Polynomial &p) {
    std::size_t result = 0;
    for (const Addend &addend : p.addends)
      result =
          std::max(result, addend.monomial->kind == Kind::Product ? addend.monomial->operands.size()
                                                                  : std::size_t{1});
    return result;
  };
  return a.addends.size() * b.addends.size() <= mostAddendsInProduct &&
         degree(a) + degree(b) <= highestDegree &&
         saturatingProduct(largest(a), largest(b)) <= largestConstant / 1024;
}

Term binary(Kind kind, Term a, Term b) {
  return a.pool().intern({.kind = kind, .operands = {a, b}});
}

/// The quotient, if it is the same for every value of `a`.
std::optional<Int> fixedQuotient(Term a, Int divisor) {
  const Range range = quotient(a.pool().rangeOf(a), Range::only(divisor));
  return range.lo == range.hi ? std::optional(range.lo) : std::nullopt;
}

/// `a = scale * high + low` with `0 <= low < scale`, where the scale divides the divisor. Then the
/// quotient ignores `low`, and the remainder keeps it.
struct Digits {
  Int scale = 1;
  Term high;
  Term low;
};

std::optional<Digits> splitDigits(Term a, Int divisor) {
  TermPool &pool = a.pool();
  std::vector<Int> scales;
  for (const Addend &addend : Polynomial::of(a).addends)
    scales.push_back(greatestCommonDivisor(addend.coefficient, divisor));
  std::ranges::sort(scales, std::greater{});
  scales.erase(std::ranges::unique(scales).begin(), scales.end());
  for (const Int scale : scales) {
    if (scale == 1)
      break;
    Polynomial low = Polynomial::of(a);
    Polynomial high = low.extract([&](const Addend &x) { return x.coefficient % scale == 0; });
    const Term lowTerm = low.toTerm(pool);
    if (const std::optional<Int> carry = fixedQuotient(lowTerm, scale)) {
      high.divideBy(scale);
      return Digits{scale, high.toTerm(pool) + *carry, lowTerm - exactProduct(*carry, scale)};
    }
  }
  return std::nullopt;
}

/// Takes the whole multiples of a constant divisor out of `a`.
Division takeMultiples(Term a, Int divisor) {
  Polynomial rest = Polynomial::of(a);
  Polynomial whole = rest.extract([&](const Addend &x) { return x.coefficient % divisor == 0; });
  whole.constant = rest.constant;
  whole.divideBy(divisor);
  rest.constant = floorModulo(rest.constant, divisor);
  return {whole.toTerm(a.pool()), rest.toTerm(a.pool())};
}

/// As above for any divisor, but only where that leaves less.
Division takeMultiples(Term a, Term divisor) {
  const Division division = dividePolynomials(a, divisor);
  if (Polynomial::of(division.rest).addends.size() < Polynomial::of(a).addends.size())
    return division;
  return {a.pool().constant(0), a};
}

bool isBelow(Term a, Term divisor) {
  return a.pool().rangeOf(a).lo >= 0 && a.pool().rangeOf(divisor - a).lo >= 1;
}

bool hasConstantDivisor(Term term, Kind kind) {
  return term->kind == kind && term->operands[1].isConstant();
}

} // namespace

Term operator+(Term a, Term b) { return b.is(0) ? a : a.is(0) ? b : sum(a, b, 1); }
Term operator-(Term a, Term b) { return b.is(0) ? a : sum(a, b, -1); }
Term operator+(Term a, Int b) { return b == 0 ? a : a + a.pool().constant(b); }
Term operator*(Term a, Int b) { return b == 1 ? a : a * a.pool().constant(b); }

Term operator*(Term a, Term b) {
  if (a.is(1) || b.is(0))
    return b;
  if (b.is(1) || a.is(0))
    return a;
  TermPool &pool = a.pool();
  const Polynomial left = Polynomial::of(a);
  const Polynomial right = Polynomial::of(b);
  if (!canMultiplyOut(left, right))
    return pool.apply({.name = "product"}, {a, b});
  Polynomial result = right.scaled(left.constant);
  for (const Addend &x : left.addends) {
    result.add(x.monomial, x.coefficient * right.constant);
    for (const Addend &y : right.addends) {
      std::vector<Term> factors = factorsOf(x.monomial);
      factors.append_range(factorsOf(y.monomial));
      result.add(productOf(pool, std::move(factors)), x.coefficient * y.coefficient);
    }
  }
  return result.toTerm(pool);
}

Term quotient(Term a, Int divisor) {
  TermPool &pool = a.pool();
  if (divisor <= 1)
    return a;
  if (const std::optional<Int> fixed = fixedQuotient(a, divisor))
    return pool.constant(*fixed);
  if (const auto [whole, rest] = takeMultiples(a, divisor); !whole.is(0))
    return whole + quotient(rest, divisor);
  // One form for both signs, so that a floor written out in C's division is seen to be one.
  if (a->kind == Kind::Sum && a->coefficients[0] < 0)
    return -quotient(-a + (divisor - 1), divisor);
  if (const std::optional<Digits> digits = splitDigits(a, divisor))
    return quotient(digits->high, divisor / digits->scale);
  if (hasConstantDivisor(a, Kind::Quotient) &&
      saturatingProduct(a->operands[1]->value, divisor) <= twoTo(64))
    return quotient(a->operands[0], a->operands[1]->value * divisor);
  return binary(Kind::Quotient, a, pool.constant(divisor));
}

Term remainder(Term a, Int divisor) {
  TermPool &pool = a.pool();
  if (divisor <= 1)
    return pool.constant(0);
  if (const std::optional<Int> fixed = fixedQuotient(a, divisor))
    return a - exactProduct(*fixed, divisor);
  if (const Term reduced = reduceModulo(a, divisor); reduced != a)
    return remainder(reduced, divisor);
  if (const std::optional<Digits> digits = splitDigits(a, divisor))
    return remainder(digits->high, divisor / digits->scale) * digits->scale + digits->low;
  return binary(Kind::Remainder, a, pool.constant(divisor));
}

Term quotient(Term a, Term divisor) {
  if (divisor.isConstant())
    return quotient(a, divisor->value);
  if (a.is(0) || isBelow(a, divisor))
    return a.pool().constant(0);
  if (const auto [whole, rest] = takeMultiples(a, divisor); !whole.is(0))
    return whole + quotient(rest, divisor);
  return binary(Kind::Quotient, a, divisor);
}

Term remainder(Term a, Term divisor) {
  if (divisor.isConstant())
    return remainder(a, divisor->value);
  if (a.is(0) || isBelow(a, divisor))
    return a;
  if (const auto [whole, rest] = takeMultiples(a, divisor); !whole.is(0))
    return remainder(rest, divisor);
  return binary(Kind::Remainder, a, divisor);
}

Term truncatedQuotient(Term a, Term divisor) {
  const Term positive = a >= 0;
  return positive.isTrue() ? quotient(a, divisor)
                           : choice(positive, quotient(a, divisor), -quotient(-a, divisor));
}

Term truncatedRemainder(Term a, Term divisor) {
  const Term positive = a >= 0;
  return positive.isTrue() ? remainder(a, divisor)
                           : choice(positive, remainder(a, divisor), -remainder(-a, divisor));
}

Term powerOfTwo(Term exponent) {
  TermPool &pool = exponent.pool();
  const Range range = powerOfTwo(pool.rangeOf(exponent));
  return range.lo == range.hi ? pool.constant(range.lo)
                              : pool.intern({.kind = Kind::PowerOfTwo, .operands = {exponent}});
}

Term choice(Term condition, Term whenTrue, Term whenFalse) {
  if (condition.isTrue() || whenTrue == whenFalse)
    return whenTrue;
  if (condition.isFalse())
    return whenFalse;
  if (whenTrue->isFormula())
    return formulaChoice(condition, whenTrue, whenFalse);
  if (condition->kind == Kind::NonZero)
    return choice(!condition, whenFalse, whenTrue);
  if (whenTrue->kind == Kind::Choice && whenTrue->operands[0] == condition)
    return choice(condition, whenTrue->operands[1], whenFalse);
  if (whenFalse->kind == Kind::Choice && whenFalse->operands[0] == condition)
    return choice(condition, whenTrue, whenFalse->operands[2]);
  return condition.pool().intern(
      {.kind = Kind::Choice, .operands = {condition, whenTrue, whenFalse}});
}

Term minimum(Term a, Term b) { return choice(a <= b, a, b); }
Term maximum(Term a, Term b) { return choice(a >= b, a, b); }

Term indicator(Term formula) {
  return choice(formula, formula.pool().constant(1), formula.pool().constant(0));
}

Term reduceModulo(Term a, Int modulus) {
  // Small numbers stay as written, so that x - 1 is not made x + (2^32 - 1).
  const auto reduced = [&](Int n) {
    return magnitude(n) < modulus ? n : floorModulo(n + modulus / 2, modulus) - modulus / 2;
  };
  const Polynomial original = Polynomial::of(a);
  Polynomial result{.constant = reduced(original.constant)};
  bool unwrapped = false;
  for (const auto &[monomial, coefficient] : original.addends) {
    const Int scale = reduced(coefficient);
    const Int period = modulus / greatestCommonDivisor(scale, modulus);
    if (scale != 0 && magnitude(scale) <= twoTo(32) &&
        hasConstantDivisor(monomial, Kind::Remainder) &&
        monomial->operands[1]->value % period == 0) {
      result.add(Polynomial::of(monomial->operands[0]), scale);
      unwrapped = true;
    } else {
      result.add(monomial, scale);
    }
  }
  const Term term = result.toTerm(a.pool());
  return unwrapped ? reduceModulo(term, modulus) : term;
}

Term wrapInto(Term a, const Range &known, const Range &target) {
  const Int period = target.hi - target.lo + 1;
  if (known.within(target))
    return a;
  if (known.within({target.lo - period, target.hi}))
    return a + indicator(a < target.lo) * period;
  if (known.within({target.lo, target.hi + period}))
    return a - indicator(a > target.hi) * period;
  return remainder(a - target.lo, period) + target.lo;
}

Term expandRemainders(Term a) {
  Term result = a;
  for (const auto &[monomial, coefficient] : Polynomial::of(a).addends) {
    if (monomial->kind != Kind::Remainder)
      continue;
    const Term dividend = monomial->operands[0];
    const Term divisor = monomial->operands[1];
    if (a.pool().rangeOf(divisor).lo >= 1)
      result = result + (dividend - divisor * quotient(dividend, divisor) - monomial) * coefficient;
  }
  return result;
}

Term foldRemainders(Term a) {
  const std::vector<Addend> addends = Polynomial::of(a).addends;
  for (const auto &[monomial, coefficient] : addends)
    for (const Term factor : factorsOf(monomial)) {
      if (factor->kind != Kind::Quotient || coefficient > 0)
        continue;
      const Term dividend = factor->operands[0];
      const Term divisor = factor->operands[1];
      const Term rest = a - (dividend - divisor * factor);
      if (!mentions(rest, factor) && Polynomial::of(rest).addends.size() + 1 < addends.size())
        return rest + remainder(dividend, divisor);
    }
  return a;
}

Term joinDigits(Term a) {
  if (!a->has(trait::nonlinear))
    return a;
  const std::vector<Addend> addends = Polynomial::of(a).addends;
  for (const auto &[monomial, coefficient] : addends)
    for (const Term low : factorsOf(monomial)) {
      if (low->kind != Kind::Remainder || low->operands[1].isConstant())
        continue;
      const Term dividend = low->operands[0];
      const Term divisor = low->operands[1];
      const Term high = binary(Kind::Quotient, dividend, divisor);
      const Term scale = *cofactor(monomial, low) * coefficient;
      const Term rest = a - (low + divisor * high) * scale;
      if (Polynomial::of(rest).addends.size() + 1 < addends.size() && !mentions(rest, high))
        return joinDigits(rest + dividend * scale);
    }
  return a;
}

} // namespace lockstep::prove

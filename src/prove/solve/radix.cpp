#include "prove/solve/radix.h"

#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr std::size_t mostLemmas = 96;

/// What might be a width: the factors that most addends share first, then what the kernel
/// multiplied by.
std::vector<Term> symbolicRadixes(Term difference) {
  std::vector<Term> factors;
  for (const Addend &addend : Polynomial::of(difference).addends)
    if (addend.monomial->kind == Kind::Product)
      factors.append_range(addend.monomial->operands);
  std::vector<Term> radixes;
  for (const Term factor : factors)
    if (!factor->has(trait::localIds) && !std::ranges::contains(radixes, factor))
      radixes.push_back(factor);
  std::ranges::stable_sort(radixes, std::greater{},
                           [&](Term radix) { return std::ranges::count(factors, radix); });
  for (const Term multiplier : difference.pool().multipliers())
    if (!std::ranges::contains(radixes, multiplier) &&
        std::ranges::any_of(factors, [&](Term factor) { return mentions(multiplier, factor); }))
      radixes.push_back(multiplier);
  return radixes;
}

std::optional<Term> splitBySymbol(Term difference, Context &context) {
  for (const Term radix : symbolicRadixes(difference)) {
    const auto [high, low] = dividePolynomials(difference, radix);
    if (high.isConstant())
      continue;
    // A term such as `w - 1 - x` leaves a whole radix on the wrong side.
    const Int whole = Polynomial::of(high).constant;
    for (const Int carry : {0, 1, -1}) {
      if (carry != 0 && carry * whole <= 0)
        continue;
      const Term digit = low + radix * carry;
      if (context.upperBound(digit - radix) < 0 && context.upperBound(-digit - radix) < 0)
        return equal(high, carry) && zero(digit);
    }
  }
  return std::nullopt;
}

std::vector<Int> constantRadixes(const Polynomial &sum) {
  std::vector<Int> sizes;
  sizes.reserve(sum.addends.size());
  for (const Addend &addend : sum.addends)
    sizes.push_back(magnitude(addend.coefficient));
  std::ranges::sort(sizes, std::greater{});
  std::vector<Int> radixes;
  Int common = 0;
  for (const Int size : sizes) {
    common = greatestCommonDivisor(common, size);
    for (const Int radix : {size, common})
      if (radix > 1 && !std::ranges::contains(radixes, radix))
        radixes.push_back(radix);
  }
  return radixes;
}

std::optional<Term> splitByConstant(Term difference, Context &context) {
  TermPool &pool = difference.pool();
  const Polynomial sum = Polynomial::of(difference);
  for (const Int radix : constantRadixes(sum)) {
    Polynomial low = sum;
    Polynomial high = low.extract([&](const Addend &x) { return x.coefficient % radix == 0; });
    if (low.addends.empty())
      continue;
    const Term digit = low.toTerm(pool);
    const Range range = context.rangeOf(digit);
    if (!range.finite())
      continue;
    // The digit must be a multiple of the radix.
    const Int first = ceilDivide(range.lo, radix);
    const Int last = floorDivide(range.hi, radix);
    if (first > last)
      return pool.truth(false);
    high.divideBy(radix);
    if (first == last)
      return equal(high.toTerm(pool), -first) && equal(digit, first * radix);
  }
  return std::nullopt;
}

void addLemmas(Term difference, TermSet &seen, std::vector<Term> &lemmas) {
  if (!difference->has(trait::nonlinear) || !seen.insert(difference).second)
    return;
  for (const Term radix : symbolicRadixes(difference)) {
    const Term high = dividePolynomials(difference, radix).quotient;
    if (high.isConstant() || lemmas.size() >= mostLemmas)
      continue;
    const Term product = radix * high;
    lemmas.push_back(implies(zero(high) || zero(radix), zero(product)));
    for (const Int sign : {1, -1}) {
      lemmas.push_back(implies(radix >= 0 && high * sign >= 1, product * sign >= radix));
      lemmas.push_back(implies(radix <= 0 && high * sign >= 1, product * sign <= radix));
    }
    addLemmas(high, seen, lemmas);
  }
}

} // namespace

std::optional<Term> splitByRadix(Term difference, Context &context) {
  if (const std::optional<Term> split = splitByConstant(difference, context))
    return split;
  return difference->has(trait::nonlinear) ? splitBySymbol(difference, context) : std::nullopt;
}

Term widestRadix(Term sum, Term radix) {
  const Polynomial high = Polynomial::of(dividePolynomials(sum, radix).quotient);
  if (high.constant == 0 && !high.addends.empty())
    for (const Term factor : factorsOf(high.addends[0].monomial))
      if (isOfLaunch(factor) && std::ranges::all_of(high.addends, [&](const Addend &addend) {
            return cofactor(addend.monomial, factor).has_value();
          }))
        return widestRadix(sum, radix * factor);
  return radix * std::max<Int>(1, greatestCommonDivisor(high.content(), high.constant));
}

std::optional<Term> splitByStride(Term difference, Term formula, Context &context) {
  std::optional<Maximiser> maximiser;
  for (const Term radix : symbolicRadixes(difference)) {
    const auto limitsRadix = [&](Term part) {
      return part->kind <= Kind::Zero && isOfLaunch(part) && part->operands[0]->kind == Kind::Sum &&
             part->operands[0]->operands.size() > 1 &&
             mentions(part, Polynomial::of(radix).addends.back().monomial);
    };
    if (!isOfLaunch(radix) || std::ranges::none_of(conjunctsOf(formula), limitsRadix))
      continue;
    if (!maximiser)
      maximiser.emplace(formula, context);
    const Term stride = widestRadix(difference, radix);
    const auto [high, low] = dividePolynomials(difference, stride);
    if (!high.is(0) && maximiser->isNegative(low - stride) && maximiser->isNegative(-low - stride))
      return zero(high) && zero(low);
  }
  return std::nullopt;
}

std::vector<Term> radixLemmas(Term difference) {
  TermSet seen;
  std::vector<Term> lemmas;
  addLemmas(difference, seen, lemmas);
  return lemmas;
}

} // namespace lockstep::prove

#include "prove/solve/digits.h"

#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <bit>
#include <format>

namespace lockstep::prove {
namespace {

bool isDivisionOfIndex(Term term) {
  if (term->kind != Kind::Quotient && term->kind != Kind::Remainder)
    return false;
  const Term index = term->operands[0];
  const Term radix = term->operands[1];
  const bool isLinearId = index->has(trait::nonlinear) && !index->has(trait::compound) &&
                          std::popcount(index->traits & trait::localIds) > 1;
  return radix.isConstant() ? isLinearId
                            : !radix->has(trait::power) && isOfLaunch(radix) && !isOfLaunch(index);
}

/// The divisions that have none inside them. Those in equations between threads shut out the rest,
/// since an index that is taken apart in two ways can be written in only one.
std::vector<Term> innermostDivisions(Term formula, Context &context) {
  std::vector<Term> parts = conjunctsOf(formula);

  if (std::ranges::any_of(parts, equatesThreads))
    std::erase_if(parts, std::not_fn(equatesThreads));
  std::vector<Term> divisions;
  TermSet seen;
  for (const Term part : parts)
    visitParts(part, seen, [&](Term inner) {
      if (isDivisionOfIndex(inner) && !takesIndexApart(inner->operands[0]) &&
          context.rangeOf(inner->operands[1]).lo >= 1)
        divisions.push_back(inner);
    });
  return divisions;
}

std::pair<std::size_t, Int> magnitudeOfDivisor(Term division) {
  std::pair<std::size_t, Int> largest;
  for (const auto &[monomial, coefficient] : Polynomial::of(division->operands[1]).addends)
    largest = std::max(largest, {factorsOf(monomial).size(), coefficient});
  return largest;
}

/// `index = high * radix + low`, with `0 <= low < radix`.
class Digits {
public:
  Digits(Term dividend, Term divisor)
      : index(dividend), radix(divisor), high(variable("high", Symbol::Role::HighDigit)),
        low(variable("low", Symbol::Role::Other)) {}

  [[nodiscard]] Term joined() const { return high * radix + low; }

  /// Writes the index in its digits, wherever all of it occurs.
  Term rewrite(Term term) {
    if (isOfLaunch(term))
      return term;
    if (isDivisionOfIndex(term) && term->operands[0] == index && term->operands[1] == radix)
      return term->kind == Kind::Quotient ? high : low;
    if (const auto found = rewritten_.find(term); found != rewritten_.end())
      return found->second;
    std::vector<Term> operands = term->operands;
    for (Term &operand : operands)
      operand = rewrite(operand);
    const Term rebuilt = operands == term->operands ? term : withOperands(term, operands);
    return rewritten_[term] = rebuilt->isFormula() ? rebuilt : rewriteSum(rebuilt);
  }

  Term index;
  Term radix;
  Term high;
  Term low;

private:
  /// The name says what it stands for, so it means the same in every formula.
  [[nodiscard]] Term variable(std::string_view digit, Symbol::Role role) const {
    constexpr Traits kept = (trait::inputs & ~trait::open) | trait::twin;
    return index.pool().apply(
        {std::format("{}#{}.{}", digit, index->id, radix->id), {}, index->traits & kept, role});
  }

  [[nodiscard]] Term rewriteSum(Term sum) const {
    const auto addendsOf = [](Term term) { return Polynomial::of(term).addends.size(); };
    const Int offset = Polynomial::of(index).constant;
    const auto [times, rest] = dividePolynomials(sum, index - offset);
    const bool holdsAllOfIt =
        addendsOf(rest) + addendsOf(times * (index - offset)) <= addendsOf(sum);
    return holdsAllOfIt ? times * (joined() - offset) + rest : sum;
  }

  TermMap<Term> rewritten_;
};

/// What the formula says of the high digit by way of the index.
Term limitsOfHigh(const Digits &digits, Term formula, Context &context) {
  Term limits = context.intervalOf(digits.index).lo >= 0 || context.rangeOf(digits.index).lo >= 0
                    ? digits.high >= 0
                    : formula.pool().truth(true);
  if (const Term most = Maximiser(formula, context).highest(digits.index); most.exists()) {
    const auto [times, rest] = digits.radix.isConstant()
                                   ? Division{most, digits.radix}
                                   : dividePolynomials(most + 1, digits.radix);
    limits =
        limits && (context.intervalOf(rest).hi <= 0 ? digits.high < times
                                                    : digits.high <= quotient(most, digits.radix));
  }
  return limits;
}

} // namespace

bool equatesThreads(Term formula) {
  return formula->kind == Kind::Zero && formula->has(trait::twin) &&
         std::ranges::any_of(Polynomial::of(formula->operands[0]).addends,
                             [](const Addend &addend) {
                               return addend.monomial->has(trait::ids | trait::counters) &&
                                      !addend.monomial->has(trait::twin);
                             });
}

bool takesIndexApart(Term term) {
  return term->has(trait::nonlinear) && hasPart(term, isDivisionOfIndex);
}

Term aboutIndices(Term formula) {
  const auto comparesIndex = [](Term part) {
    return (part->kind == Kind::Zero || part->kind == Kind::NonNegative) &&
           std::ranges::any_of(Polynomial::of(part->operands[0]).addends, [](const Addend &x) {
             return !x.monomial->has(trait::data) && !isOfLaunch(x.monomial);
           });
  };
  std::vector<Term> parts = conjunctsOf(formula);
  const auto isIndirect = [&](Term part) {
    return part->has(trait::data) && equatesThreads(part) && comparesIndex(part);
  };
  if (std::ranges::none_of(parts, isIndirect))
    std::erase_if(parts, [&](Term part) { return part->has(trait::data) && !comparesIndex(part); });
  return allOf(formula.pool(), parts);
}

Term nameDigits(Term formula, Context &context) {
  const std::vector<Term> divisions = innermostDivisions(formula, context);
  if (divisions.empty())
    return formula;
  // With the largest divisor first, each smaller one comes to divide a low digit.
  const Term radix = std::ranges::max(divisions, {}, magnitudeOfDivisor)->operands[1];
  std::vector<Digits> named;
  for (const Term division : divisions)
    if (division->operands[1] == radix &&
        !std::ranges::contains(named, division->operands[0], &Digits::index))
      named.emplace_back(division->operands[0], radix);

  std::vector<Term> facts;
  Term written = formula;
  for (Digits &digits : named) {
    written = digits.rewrite(written);
    facts.insert(facts.end(),
                 {digits.low >= 0, digits.low < radix, limitsOfHigh(digits, formula, context),
                  digits.index->isVariable() ? inRange(digits.joined(), digits.index->range)
                                             : digits.joined() <= digits.index});
    // As an equation, the tie to the index would be taken for one between addresses.
    for (const Digits &other : std::span(named.data(), &digits))
      if (!digits.index->isVariable() || !other.index->isVariable())
        facts.push_back(implies(equal(digits.high, other.high) && equal(digits.low, other.low),
                                equal(digits.index, other.index)));
  }
  return written && allOf(formula.pool(), facts);
}

} // namespace lockstep::prove

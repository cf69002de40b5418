#include "prove/solve/deduction.h"

#include "prove/solve/context.h"
#include "prove/solve/digits.h"
#include "prove/solve/maximiser.h"
#include "prove/solve/radix.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr unsigned mostRounds = 48;
constexpr std::uint64_t mostWork = 2'000'000;

struct Binding {
  Term atom;
  Term value;
};

/// Solves `x == c` and `x == y + c`. Larger equations are worth more as facts.
std::optional<Binding> solve(Term difference) {
  const Polynomial sum = Polynomial::of(difference);
  if (sum.addends.size() > 2)
    return std::nullopt;
  for (const auto &[atom, coefficient] : sum.addends | std::views::reverse) {
    if (atom->kind == Kind::Product || magnitude(coefficient) != 1)
      continue;
    const Term value = atom - difference * coefficient;
    // A size such as `min(n, 65535)` is easier to reason about by its name.
    if (atom->isVariable() && isOfLaunch(difference) && value->has(trait::compound) &&
        std::ranges::contains(Polynomial::of(value).addends, Kind::Choice,
                              [](const Addend &addend) { return addend.monomial->kind; }))
      return std::nullopt;
    if (!mentions(value, atom) &&
        (sum.addends.size() == 1 || atom->isVariable() || !sum.addends[0].monomial->isVariable()))
      return Binding{atom, value};
  }
  return std::nullopt;
}

/// `2 * x < n` says that `2 * x + 1 < n`, if `n` is even.
Term tightened(Term comparison, Term multiple, Int divisor) {
  if (comparison->kind != Kind::NonNegative)
    return comparison;
  Polynomial sum = Polynomial::of(comparison->operands[0]);
  Int unit = 0;
  for (const auto &[monomial, coefficient] : sum.addends)
    unit = greatestCommonDivisor(
        unit, cofactor(monomial, multiple) ? exactProduct(coefficient, divisor) : coefficient);
  sum.constant = floorDivide(sum.constant, unit) * unit;
  return sum.toTerm(comparison.pool()) >= 0;
}

bool hasOpenOffset(Term equation) {
  return std::ranges::any_of(Polynomial::of(equation->operands[0]).addends, [](const Addend &x) {
    return x.monomial->isVariable() && isOfLaunch(x.monomial);
  });
}

class Deduction {
public:
  Deduction(Term start, Indices indices)
      : pool_(start.pool()), formula_(start), indices_(indices) {}

  Term run() {
    const std::uint64_t lastWork = pool_.work + mostWork;
    for (unsigned round = 0; round < mostRounds && pool_.work < lastWork && !formula_.isFalse();
         ++round) {
      if (substituteEqualities())
        continue;
      Context context(formula_);
      const bool progressed = context.contradictory() || fixVariables(context) ||
                              writeInDigits(context) || splitEquations(context) ||
                              simplify(context) || splitTensors(context) || equateSides() ||
                              useMultiples(context) || cancelFactors(context);
      if (context.contradictory() || (!progressed && isViolated(context)))
        return pool_.truth(false);
      if (!progressed)
        break;
    }
    return formula_;
  }

private:
  bool replaceBy(const std::vector<Term> &parts) {
    const Term before = std::exchange(formula_, allOf(pool_, parts));
    return before != formula_;
  }

  bool substituteEqualities() {
    std::vector<Binding> bindings;
    std::vector<Term> parts;
    std::vector<Term> rest;
    for (const Term part : conjunctsOf(formula_)) {
      const std::optional<Binding> found = part->kind == Kind::Zero && !solved_.contains(part)
                                               ? solve(part->operands[0])
                                               : std::nullopt;
      const bool independent = found && std::ranges::none_of(bindings, [&](const Binding &other) {
                                 return mentions(part, other.atom) ||
                                        mentions(other.value, found->atom) ||
                                        mentions(other.atom, found->atom);
                               });
      if (!independent) {
        rest.push_back(part);
        continue;
      }
      bindings.push_back(*found);
      if (found->atom->isVariable()) {
        parts.push_back(inRange(found->value, found->atom->range));
      } else {
        // The atom has a meaning, which only this equation still ties to its value.
        solved_.insert(part);
        known_.push_back(*found);
        parts.push_back(part);
      }
    }
    if (bindings.empty())
      return false;
    Substitution substitute;
    for (const auto &[atom, value] : bindings)
      substitute.bind(atom, value);
    for (const Term part : rest)
      parts.push_back(substitute(part));
    replaceBy(parts);
    return true;
  }

  /// States as equalities the bounds that leave a variable one value.
  bool fixVariables(Context &context) {
    std::vector<Term> parts = {formula_};
    for (const Term bound : conjunctsOf(context.boundsOfSymbols()))
      if (bound->kind == Kind::Zero && !solved_.contains(bound))
        parts.push_back(bound);
    return replaceBy(parts);
  }

  /// Simplifying comes first, since it decides the signs on which a division depends.
  bool writeInDigits(Context &context) {
    if (indices_ != Indices::InDigits)
      return false;
    return simplify(context) || replaceBy({nameDigits(formula_, context)});
  }

  /// `n * x + a < n * y`, with `a >= 0`, says that `x < y`.
  bool cancelFactors(Context &context) {
    std::vector<Term> parts = {formula_};
    for (const Term part : conjunctsOf(formula_)) {
      if (part->kind != Kind::NonNegative || !part->has(trait::nonlinear) || isOfLaunch(part) ||
          !cancelled_.insert(part).second)
        continue;
      const std::vector<Addend> addends = Polynomial::of(part->operands[0]).addends;
      for (const Term factor : factorsOf(addends.back().monomial)) {
        const auto [times, rest] = dividePolynomials(part->operands[0], factor);
        if (!isOfLaunch(factor) || rest->has(trait::open) || isOfLaunch(times) ||
            Polynomial::of(times).addends.size() < 2 || context.rangeOf(factor).lo < 1)
          continue;
        if (context.intervalOf(rest).hi < 0)
          parts.push_back(times >= 1);
        else if (context.upperBound(rest - factor) < 0)
          parts.push_back(times >= 0);
      }
    }
    return replaceBy(parts);
  }

  /// Uses that an argument is a multiple of something.
  bool useMultiples(Context &context) {
    std::vector<Term> parts = conjunctsOf(formula_);
    for (const Term fact : conjunctsOf(formula_)) {
      if (fact->kind != Kind::Zero || fact->operands[0]->kind != Kind::Remainder ||
          !isOfLaunch(fact))
        continue;
      const Term multiple = fact->operands[0]->operands[0];
      const Term divisor = fact->operands[0]->operands[1];
      if (!multiple->isVariable() || context.rangeOf(divisor).lo < 1 ||
          (!divisor.isConstant() && !cancelled_.insert(fact).second))
        continue;
      const Term times = quotient(multiple, divisor);
      Substitution written(multiple, divisor * times);
      written.bind(times, times);
      for (Term &part : parts)
        if (!isOfLaunch(part))
          part = divisor.isConstant() ? tightened(part, multiple, divisor->value) : written(part);
    }
    return replaceBy(parts);
  }

  bool splitEquations(Context &context) {
    std::vector<Term> parts;
    for (const Term part : conjunctsOf(formula_)) {
      if (part->kind != Kind::Zero) {
        parts.push_back(part);
        continue;
      }
      const Term difference = part->operands[0];
      const std::optional<Term> split = splitByRadix(difference, context);
      parts.push_back(split.value_or(part));
      if (!split && expanded_.insert(part).second) {
        parts.push_back(equalDividends(difference, context));
        if (difference->kind == Kind::Remainder)
          restated_.insert(parts.back());
      }
    }
    return replaceBy(parts);
  }

  /// Two threads whose indices equal the same size have equal indices.
  bool equateSides() {
    std::vector<Term> parts = {formula_};
    TermMap<Term> sideOf;
    for (const Term part : conjunctsOf(formula_)) {
      if (part->kind != Kind::Zero)
        continue;
      Polynomial varying = Polynomial::of(part->operands[0]);
      Polynomial fixed = varying.extract([](const Addend &x) { return isOfLaunch(x.monomial); });
      // An equation that only restates a remainder says nothing of the other thread.
      if (fixed.addends.empty() || varying.addends.size() < 2 || restated_.contains(part))
        continue;
      const Int sign = fixed.addends[0].coefficient < 0 ? -1 : 1;
      const Term side = varying.scaled(sign).toTerm(pool_);
      const auto [first, isNew] = sideOf.try_emplace(fixed.scaled(sign).toTerm(pool_), side);
      if (const Term same = equal(first->second, side); !isNew && equated_.insert(same).second)
        parts.push_back(same);
    }
    return replaceBy(parts);
  }

  bool splitTensors(Context &context) {
    std::vector<Term> parts = conjunctsOf(formula_);
    for (Term &part : parts)
      if (part->kind == Kind::Zero && part->has(trait::nonlinear) && !isOfLaunch(part))
        part = splitByStride(part->operands[0], formula_, context).value_or(part);
    return replaceBy(parts);
  }

  /// Equal remainders say that the dividends differ by what the quotients do.
  Term equalDividends(Term difference, Context &context) {
    const TermPool::Knowing known(pool_, &context);
    const Term written = expandRemainders(difference);
    const TermPool::Knowing nothing(pool_, nullptr);
    Substitution solved;
    for (const auto &[atom, value] : known_)
      if (value.isConstant() && atom->kind == Kind::Quotient)
        solved.bind(atom, value);
    return written == difference ? pool_.truth(true) : zero(solved(written));
  }

  bool simplify(Context &context) {
    const std::vector<Term> before = conjunctsOf(formula_);
    Substitution simplified;
    simplified.revisit(trait::all);
    for (const Term part : before) {
      simplified.bind(part, pool_.truth(true));
      simplified.bind(!part, pool_.truth(false));
    }
    std::vector<Term> parts;
    parts.reserve(before.size() + 1);
    for (const Term part : before)
      parts.push_back(simplifyInside(part, simplified, context));
    if (parts == before)
      return false;
    // The parts were simplified with these bounds, and may no longer imply them.
    parts.push_back(context.boundsOfSymbols());
    return replaceBy(parts);
  }

  /// Simplifies the operands of a conjunct, but not the conjunct itself: it is trivially true.
  Term simplifyInside(Term part, Substitution &simplified, Context &context) {
    std::vector<Term> inner;
    {
      const TermPool::Knowing known(pool_, &context);
      for (const Term operand : part->operands)
        inner.push_back(simplified(operand));
    }
    switch (part->kind) {
    case Kind::NonNegative: return nonNegative(inner[0]);
    case Kind::Zero: return zero(inner[0]);
    case Kind::NonZero: {
      const Range range = context.rangeOf(inner[0]);
      return range.lo == 0 ? inner[0] > 0 : range.hi == 0 ? inner[0] < 0 : !zero(inner[0]);
    }
    default: return anyOf(pool_, inner);
    }
  }

  bool isViolated(Context &context) const {
    return std::ranges::any_of(conjunctsOf(formula_), [&](Term part) {
      if (part->kind == Kind::Zero && (indices_ == Indices::InDigits || hasOpenOffset(part)) &&
          part->has(trait::nonlinear) && !isOfLaunch(part))
        if (Maximiser maximiser(formula_, context);
            maximiser.isNegative(part->operands[0]) || maximiser.isNegative(-part->operands[0]))
          return true;
      if (part->kind == Kind::Zero)
        return !context.rangeOf(part->operands[0]).contains(0) || context.contradictory();
      return part->kind == Kind::NonNegative && context.upperBound(part->operands[0]) < 0;
    });
  }

  TermPool &pool_;
  Term formula_;
  Indices indices_;

  TermSet solved_;
  std::vector<Binding> known_;
  TermSet expanded_;
  TermSet restated_;
  TermSet equated_;
  TermSet cancelled_;
};

} // namespace

Term deduce(Term formula, Indices indices) { return Deduction(formula, indices).run(); }

} // namespace lockstep::prove

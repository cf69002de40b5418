#include "prove/solve/maximiser.h"

#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

constexpr int mostSteps = 96;
constexpr unsigned deepestSearch = 32;
/// A dividend's bound may bring its own quotient back in.
constexpr unsigned deepestNesting = 2;
constexpr std::size_t mostFactors = 6;
/// A limit this large only restates that of a type.
constexpr Int uselessLimit = twoTo(30);

bool varies(const Addend &addend) { return !isOfLaunch(addend.monomial); }

std::ptrdiff_t varyingAddends(const Polynomial &sum) {
  return std::ranges::count_if(sum.addends, varies);
}

bool mentionsArgument(const Polynomial &sum) {
  return std::ranges::any_of(sum.addends, [](const Addend &addend) {
    return hasPart(addend.monomial, [](Term part) {
      return part->symbol != nullptr && part->symbol->role == Symbol::Role::Parameter;
    });
  });
}

/// Divisions come first, since they may cancel their own dividends, and then counters, since a
/// loop's condition limits the ids beside them too.
int urgencyOf(const Addend &addend) {
  if (!varies(addend))
    return 0;
  const std::vector<Term> factors = factorsOf(addend.monomial);
  const bool divides = std::ranges::any_of(
      factors, [](Term factor) { return factor->kind == Kind::Quotient && !isOfLaunch(factor); });
  return 1 + (addend.coefficient > 0 ? 1 : 0) + (addend.monomial->has(trait::counters) ? 2 : 0) +
         (divides && addend.coefficient < 0 ? 4 : 0);
}

/// A loop that is running has a positive count, for one.
Term withChoicesMade(Term term, Context &context) {
  Substitution made;
  for (const Addend &addend : Polynomial::of(term).addends)
    for (const Term factor : factorsOf(addend.monomial))
      if (factor->kind == Kind::Choice && isOfLaunch(factor) &&
          factor->operands[0]->kind == Kind::NonNegative &&
          context.rangeOf(factor->operands[0]->operands[0]).lo >= 0)
        made.bind(factor, factor->operands[1]);
  return made(term);
}

} // namespace

bool isOfLaunch(Term term) {
  if (term->has((trait::inputs & ~trait::open) | trait::unsolved))
    return false;
  return term->kind == Kind::Apply ? term->has(trait::open)
                                   : std::ranges::all_of(term->operands, isOfLaunch);
}

Maximiser::Maximiser(Term formula, Context &context) : pool_(formula.pool()), context_(context) {
  const TermPool::Knowing nothing(pool_, nullptr);
  for (const Term part : conjunctsOf(formula)) {
    // An equation between addresses would only say of each side that it is the other.
    const bool equates = part->kind == Kind::Zero && isOfLaunch(part);
    if (part->kind == Kind::NonNegative || equates)
      add(Polynomial::of(part->operands[0]));
    if (equates)
      add(Polynomial::of(part->operands[0]).scaled(-1));
  }
}

void Maximiser::add(const Polynomial &inequality) {
  if (inequality.addends.size() < 2 ||
      (inequality.constant >= uselessLimit && std::ranges::all_of(inequality.addends, varies)))
    return;
  const Polynomial &kept = inequalities_.emplace_back(inequality);
  const bool ofLaunch = varyingAddends(kept) == 0;
  for (const Addend &addend : kept.addends)
    if (ofLaunch || varies(addend))
      inequalitiesWith_[addend.monomial].push_back(&kept);

  // From 4 * x < n follows x <= (n - 1) / 4, which can cancel a single x.
  Polynomial fixed = inequality;
  Polynomial varying = fixed.extract(varies);
  if (const Int common = varying.content(); common > 1) {
    varying.divideBy(common);
    add(Polynomial::of(varying.toTerm(pool_) + quotient(fixed.toTerm(pool_), common)));
  }
}

void Maximiser::define(Term atom) {
  if (atom->has(trait::compound) && defined_.insert(atom).second)
    for (const Term nonNegative : context_.definitionOf(atom))
      if (Polynomial inequality = Polynomial::of(nonNegative); inequality.addends.size() > 1) {
        const Polynomial &kept = inequalities_.emplace_back(std::move(inequality));
        for (const Addend &addend : kept.addends)
          if (cofactor(addend.monomial, atom))
            inequalitiesWith_[addend.monomial].push_back(&kept);
      }
}

/// Adds a known inequality, times some factors of the target that are not negative.
std::vector<Maximiser::Step> Maximiser::cancellations(const Polynomial &sum, const Addend &target) {
  const std::vector<Term> factors = factorsOf(target.monomial);
  std::vector<Step> steps;
  for (const Term factor : factors)
    define(factor);
  for (unsigned subset = 1; factors.size() <= mostFactors && subset < 1U << factors.size();
       ++subset) {
    std::vector<Term> chosen;
    for (std::size_t i = 0; i < factors.size(); ++i)
      if ((subset >> i & 1U) != 0)
        chosen.push_back(factors[i]);
    const Term part = productOf(pool_, std::move(chosen));
    const Term scale = *cofactor(target.monomial, part);
    if (isOfLaunch(part) == varies(target) || context_.intervalOf(scale).lo < 0)
      continue;

    for (const Polynomial *known : inequalitiesWith_[part]) {
      const Int weight = known->coefficientOf(part);
      if (weight == 0 || (weight < 0) == (target.coefficient < 0) ||
          target.coefficient % weight != 0)
        continue;
      Polynomial raised = sum;
      raised.add(Polynomial::of(known->toTerm(pool_) * scale), -target.coefficient / weight);
      const bool isGuard = mentionsArgument(*known);
      steps.push_back({std::move(raised), target.coefficient < 0 ? 3 : isGuard ? 0 : 1});
    }
  }
  return steps;
}

/// Puts a factor's own limit in its place.
std::vector<Maximiser::Step> Maximiser::limits(const Polynomial &sum, const Addend &target) {
  std::vector<Step> steps;
  for (const Term factor : factorsOf(target.monomial)) {
    const Term scale = *cofactor(target.monomial, factor);
    if (isOfLaunch(factor) || context_.intervalOf(scale).lo < 0)
      continue;
    const auto replace = [&](Term limit, int rank) {
      Polynomial raised = sum;
      raised.add(Polynomial::of((limit - factor) * scale), target.coefficient);
      steps.push_back({std::move(raised), rank});
    };
    const Range range = context_.intervalOf(factor);
    const Int limit = target.coefficient > 0 ? range.hi : range.lo;
    const bool isId = factor->isVariable() && factor->has(trait::ids);
    if (magnitude(limit) < (isId ? twoTo(32) : uselessLimit))
      replace(pool_.constant(limit), 2);
    if (factor->kind == Kind::Choice) {
      const Range gain =
          context_.intervalOf((factor->operands[1] - factor->operands[2]) * target.coefficient);
      if (gain.lo >= 0 || gain.hi <= 0)
        replace(factor->operands[gain.lo >= 0 ? 1 : 2], 1);
    }
    if (factor->kind == Kind::Quotient && target.coefficient > 0 && nesting_ < deepestNesting &&
        isOfLaunch(factor->operands[1]) && context_.rangeOf(factor->operands[1]).lo >= 1) {
      const int stepsBefore = stepsLeft_;
      ++nesting_;
      const Term dividend = highest(factor->operands[0]);
      --nesting_;
      stepsLeft_ = stepsBefore;
      if (dividend.exists())
        replace(quotient(dividend, factor->operands[1]), 1);
    }
  }
  return steps;
}

bool Maximiser::search(const Polynomial &sum, unsigned depth,
                       const std::function<bool(const Polynomial &)> &accept) {
  if (varyingAddends(sum) == 0)
    return accept(sum);
  if (depth == 0 || --stepsLeft_ < 0)
    return false;
  const Addend target = std::ranges::max(sum.addends | std::views::reverse, {}, urgencyOf);
  std::vector<Step> steps = cancellations(sum, target);
  steps.append_range(limits(sum, target));
  std::ranges::stable_sort(steps, {}, [](const Step &step) {
    return std::pair(varyingAddends(step.raised), step.rank);
  });
  // A step that trades one id for another is worth following only a short way.
  return std::ranges::any_of(steps, [&](const Step &step) {
    const bool gains = varyingAddends(step.raised) < varyingAddends(sum);
    return search(step.raised, gains ? depth - 1 : depth / 2, accept);
  });
}

Term Maximiser::highest(Term term) {
  const TermPool::Knowing nothing(pool_, nullptr);
  Term found;
  stepsLeft_ = mostSteps;
  static_cast<void>(search(Polynomial::of(withChoicesMade(term, context_)), deepestSearch,
                           [&](const Polynomial &bound) {
                             found = bound.toTerm(pool_);
                             return true;
                           }));
  return found;
}

/// Follows a chain such as `c >= b * y`, `b >= a * x` for as long as it shortens the sum.
bool Maximiser::isNegativeForLaunch(Polynomial sum) {
  for (bool shortened = true; shortened;) {
    shortened = false;
    for (const Addend &addend : sum.addends) {
      std::vector<Step> steps = cancellations(sum, addend);
      const auto best = std::ranges::min_element(
          steps, {}, [](const Step &step) { return step.raised.addends.size(); });
      shortened = best != steps.end() && best->raised.addends.size() < sum.addends.size();
      if (shortened) {
        sum = std::move(best->raised);
        break;
      }
    }
  }
  return context_.upperBound(sum.toTerm(pool_)) < 0;
}

bool Maximiser::isNegative(Term term) {
  constexpr int stepsForLeaf = 12;
  const TermPool::Knowing nothing(pool_, nullptr);
  stepsLeft_ = mostSteps;
  return search(Polynomial::of(term), deepestSearch, [&](const Polynomial &bound) {
    stepsLeft_ -= stepsForLeaf;
    return stepsLeft_ > -stepsForLeaf && isNegativeForLaunch(bound);
  });
}

} // namespace lockstep::prove

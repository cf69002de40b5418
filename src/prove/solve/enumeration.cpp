#include "prove/solve/enumeration.h"

#include "prove/solve/context.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <cstdint>

namespace lockstep::prove {
namespace {

constexpr Int largestDomain = 4096;
/// About as long as the shortest call to Z3 takes.
constexpr std::int64_t mostSteps = 250'000;
/// Then no operation overflows 64 bits, nor does a sum of many.
constexpr Range evaluable{-twoTo(52), twoTo(52)};

class Enumeration {
public:
  explicit Enumeration(Term formula) : context_(formula) {
    std::vector<Term> parts = conjunctsOf(formula);
    // Equations fail most often, so their variables come first and they are tested first.
    std::ranges::stable_partition(parts, [](Term part) { return part->kind == Kind::Zero; });
    for (const Term part : parts)
      if (!context_.contradictory() && isEvaluable(part))
        addTest(part);
  }

  bool refutes() { return context_.contradictory() || (!levels_.empty() && !mayHold(0)); }

private:
  struct Step {
    const Node *node = nullptr;
    std::size_t slot = 0;
    std::vector<std::size_t> operands;
    bool isTest = false;
  };
  /// A variable, and what can be computed once it has a value.
  struct Level {
    std::size_t slot = 0;
    Range domain;
    std::vector<Step> steps;
  };
  struct Place {
    std::size_t slot = 0;
    std::size_t level = 0;
  };

  /// Empty for what cannot be evaluated.
  Range rangeOf(Term term) {
    if (const auto found = ranges_.find(term); found != ranges_.end())
      return found->second;
    constexpr Range none{1, 0};
    if (term->kind == Kind::Apply) {
      const Range domain = context_.intervalOf(term);
      return term->isVariable() && domain.within(evaluable) && domain.hi - domain.lo < largestDomain
                 ? domain
                 : none;
    }
    if (!std::ranges::all_of(term->operands, [&](Term part) { return isEvaluable(part); }))
      return ranges_[term] = none;
    const Range range =
        rangeFromOperands(*term.operator->(), [&](Term part) { return rangeOf(part); });
    return ranges_[term] = range.within(evaluable) ? range : none;
  }
  bool isEvaluable(Term term) { return !rangeOf(term).empty(); }

  Place placeOf(Term term) {
    if (const auto found = places_.find(term); found != places_.end())
      return found->second;
    Step step{term.operator->()};
    Place place;
    for (const Term operand : term->operands) {
      const Place there = placeOf(operand);
      step.operands.push_back(there.slot);
      place.level = std::max(place.level, there.level);
    }
    step.slot = place.slot = values_.size();
    values_.push_back(static_cast<std::int64_t>(term->value));
    if (term->isVariable()) {
      place.level = levels_.size();
      levels_.push_back({place.slot, rangeOf(term)});
    } else if (!term.isConstant()) {
      levels_[place.level].steps.push_back(std::move(step));
    }
    return places_[term] = place;
  }

  void addTest(Term part) {
    const Place place = placeOf(part);
    levels_[place.level].steps.push_back({.slot = place.slot, .isTest = true});
  }

  /// Wraps as unsigned numbers do, which is exact where the result is known to fit.
  std::int64_t polynomialValue(const Step &step) const {
    const bool isSum = step.node->kind == Kind::Sum;
    auto result = isSum ? static_cast<std::uint64_t>(step.node->value) : 1;
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      const auto value = static_cast<std::uint64_t>(values_[step.operands[i]]);
      result = isSum ? result + static_cast<std::uint64_t>(step.node->coefficients[i]) * value
                     : result * value;
    }
    return static_cast<std::int64_t>(result);
  }

  std::int64_t valueOf(const Step &step) const {
    const auto operand = [&](std::size_t i) { return values_[step.operands[i]]; };
    const auto holds = [&](std::size_t slot) { return values_[slot] != 0; };
    switch (step.node->kind) {
    case Kind::Quotient:
    case Kind::Remainder: {
      const std::int64_t divisor = std::max<std::int64_t>(operand(1), 1);
      const std::int64_t whole = operand(0) / divisor - (operand(0) % divisor < 0 ? 1 : 0);
      return step.node->kind == Kind::Quotient ? whole : operand(0) - whole * divisor;
    }
    case Kind::PowerOfTwo: return std::int64_t{1} << std::max<std::int64_t>(operand(0), 0);
    case Kind::BitAnd: return operand(0) & operand(1);
    case Kind::Choice: return operand(operand(0) != 0 ? 1 : 2);
    case Kind::NonNegative: return operand(0) >= 0 ? 1 : 0;
    case Kind::Zero: return operand(0) == 0 ? 1 : 0;
    case Kind::NonZero: return operand(0) != 0 ? 1 : 0;
    case Kind::And: return std::ranges::all_of(step.operands, holds) ? 1 : 0;
    case Kind::Or: return std::ranges::any_of(step.operands, holds) ? 1 : 0;
    default: return polynomialValue(step);
    }
  }

  bool passes(const Level &level) {
    return std::ranges::all_of(level.steps, [&](const Step &step) {
      --stepsLeft_;
      if (!step.isTest)
        values_[step.slot] = valueOf(step);
      return !step.isTest || values_[step.slot] != 0;
    });
  }

  bool mayHold(std::size_t depth) {
    if (depth == levels_.size())
      return true;
    const Level &level = levels_[depth];
    for (Int value = level.domain.lo; value <= level.domain.hi; ++value) {
      values_[level.slot] = static_cast<std::int64_t>(value);
      if (--stepsLeft_ < 0 || (passes(level) && mayHold(depth + 1)))
        return true;
    }
    return false;
  }

  Context context_;
  TermMap<Range> ranges_;
  TermMap<Place> places_;
  std::vector<Level> levels_;
  std::vector<std::int64_t> values_;
  std::int64_t stepsLeft_ = mostSteps;
};

} // namespace

bool refutesByEnumeration(Term formula) { return Enumeration(formula).refutes(); }

} // namespace lockstep::prove

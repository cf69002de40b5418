#include "prove/solve/sampling.h"

#include "prove/solve/context.h"
#include "prove/terms/logic.h"
#include "prove/terms/substitution.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr Int largestMultiple = twoTo(16);
constexpr Int neighboursTried = 8;

/// Sizes are often multiples of powers of two.
std::vector<Int> valuesIn(const Range &range, Int wish) {
  const Int first = std::clamp(wish, range.lo, range.hi);
  std::vector<Int> values;
  const auto add = [&](Int value) {
    if (range.contains(value) && !std::ranges::contains(values, value))
      values.push_back(value);
  };
  for (Int multiple = 1; multiple <= largestMultiple; multiple *= 2)
    add(ceilDivide(first, multiple) * multiple);
  for (Int step = 1; step <= neighboursTried; ++step) {
    add(first + step);
    add(first - step);
  }
  add(1);
  add(0);
  return values;
}

} // namespace

Term sampleValues(Term formula, std::span<const Wish> wishes) {
  TermPool &pool = formula.pool();
  Term equations = pool.truth(true);
  for (const auto &[variable, wish] : wishes) {
    const auto fits = [&](Int value) {
      const Term rest = Substitution(variable, pool.constant(value))(formula);
      if (rest != formula && Context(rest).contradictory())
        return false;
      formula = rest;
      equations = equations && equal(variable, value);
      return true;
    };
    if (std::ranges::none_of(valuesIn(Context(formula).intervalOf(variable), wish), fits))
      return pool.truth(false);
  }
  return equations;
}

} // namespace lockstep::prove

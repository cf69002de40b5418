#include "random_terms.h"

#include "prove/solve/solver.h"
#include "prove/terms/print.h"

#include <gtest/gtest.h>

namespace lockstep::prove::testing {
namespace {

/// Two threads that take an index apart by open sizes and put it together in some way.
class Reindexing {
public:
  explicit Reindexing(unsigned seed) : seed_(seed) {}

  Term race() {
    const Term a = variable("a", 0, {0, lastIndex}, trait::localId(0));
    const Term b = variable("b", 1, {0, lastIndex}, trait::localId(0) | trait::twin);
    const auto [first, firstRuns] = accessOf(a);
    const auto [second, secondRuns] = accessOf(b);
    return firstRuns && secondRuns && equal(first, second) && !equal(a, b);
  }

  static bool hasModel(Term formula) {
    for (Int a = 0; a <= lastIndex; ++a)
      for (Int b = 0; b <= lastIndex; ++b)
        for (Int width = 1; width <= largestSize; ++width)
          for (Int height = 1; height <= largestSize; ++height)
            if (valueOf(formula, {a, b, width, height}) != 0)
              return true;
    return false;
  }

private:
  static constexpr Int lastIndex = 20;
  static constexpr Int largestSize = 4;

  Term variable(const char *name, std::uint32_t place, Range range, Traits traits) {
    return pool_.apply({.name = name, .range = range, .traits = traits, .object = place});
  }

  /// The address, and the guard. Both threads make the same choices.
  std::pair<Term, Term> accessOf(Term id) {
    std::mt19937 random(seed_);
    const auto oneOf = [&](std::initializer_list<Term> terms) {
      return std::data(terms)[random() % terms.size()];
    };
    const Term w = variable("w", 2, {1, largestSize}, trait::open);
    const Term h = variable("h", 3, {1, largestSize}, trait::open);
    const Term one = pool_.constant(1);
    const Term i = oneOf({id, id, id, id * 2, id + 1, id - 3, id + w, quotient(id, 2)});
    const Term z = oneOf({quotient(i, w * h), quotient(quotient(i, w), h), quotient(i, h)});
    const Term y = oneOf({remainder(quotient(i, w), h), quotient(remainder(i, w * h), w),
                          quotient(i - z * w * h, w), remainder(i, h)});
    const Term x = oneOf({remainder(i, w), i - z * w * h - y * w, remainder(i + 1, w)});
    const Term address = oneOf({x + w * y + w * h * z, y + h * x + w * h * z, x + w * y,
                                x + h * y + w * h * z, z + x * 3 + y * w * 3, x + (w + one) * y});
    return {address,
            oneOf({pool_.truth(true), i < w * h, i < w * h * 3, i <= w * h, w * id < w * h,
                   zero(remainder(w, 2)) && id * 2 < w, zero(remainder(w, h)) && h * id < w})};
  }

  unsigned seed_;
  TermPool pool_;
};

TEST(Digits, NeverRefuteARaceThatCanHappenAndRefuteMostOfTheRest) {
  unsigned impossible = 0;
  unsigned refuted = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    Reindexing kernel(seed);
    const Term race = kernel.race();
    const bool quickly = Solver(Deadline::max()).refutesQuickly(race);
    if (Reindexing::hasModel(race)) {
      ASSERT_FALSE(quickly) << "seed " << seed << ": " << toString(race);
    } else {
      ++impossible;
      refuted += quickly ? 1 : 0;
    }
  }
  EXPECT_GT(refuted, impossible / 2);
}

} // namespace
} // namespace lockstep::prove::testing

#include "random_terms.h"

#include "prove/solve/context.h"
#include "prove/solve/deduction.h"
#include "prove/solve/enumeration.h"
#include "prove/solve/lemmas.h"
#include "prove/solve/solver.h"
#include "prove/terms/print.h"

#include <gtest/gtest.h>

namespace lockstep::prove::testing {
namespace {

bool hasModel(const RandomTerms &random, Term formula) {
  bool found = false;
  random.forEachAssignment(
      [&](const Values &values) { found = found || valueOf(formula, values) != 0; });
  return found;
}

TEST(Context, BoundsHoldInEveryModel) {
  for (unsigned seed = 0; seed < 4000; ++seed) {
    RandomTerms random(seed);
    const Term known = random.formula(1).term && random.formula(1).term && random.formula(0).term;
    const Term term = random.integer(2).term;
    Context context(known);
    const Range range = context.rangeOf(term);
    bool holds = true;
    random.forEachAssignment([&](const Values &values) {
      if (valueOf(known, values) != 0)
        holds = holds && !context.contradictory() && range.contains(valueOf(term, values));
    });
    ASSERT_TRUE(holds) << "seed " << seed << ": " << toString(term) << " given " << toString(known);
  }
}

TEST(Deduction, NeverRefutesWhatHasAModelAndRefutesMostOfTheRest) {
  unsigned impossible = 0;
  unsigned refuted = 0;
  for (unsigned seed = 0; seed < 6000; ++seed) {
    RandomTerms random(seed);
    const Term formula = random.conjunction();
    const bool quickly = Solver(Deadline::max()).refutesQuickly(formula);
    if (hasModel(random, formula)) {
      ASSERT_FALSE(quickly) << "seed " << seed << ": " << toString(formula);
      ASSERT_TRUE(hasModel(random, deduce(formula, Indices::AsWritten)))
          << "seed " << seed << ": " << toString(formula);
    } else if (!formula.isFalse()) {
      ++impossible;
      refuted += quickly ? 1 : 0;
    }
  }
  EXPECT_GT(refuted, impossible * 3 / 4);
}

TEST(Enumeration, RefutesExactlyWhatHasNoModel) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    RandomTerms random(seed);
    const Term formula = random.conjunction();
    ASSERT_NE(refutesByEnumeration(formula), hasModel(random, formula))
        << "seed " << seed << ": " << toString(formula);
  }
}

TEST(Lemmas, AreValid) {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    RandomTerms random(seed);
    const Term formula = random.conjunction();
    ASSERT_FALSE(hasModel(random, !(definitionsOfDivisions(formula) && radixLemmasFor(formula))))
        << "seed " << seed;
  }
}

TEST(Z3Backend, AgreesWithEnumeration) {
  Z3Backend backend(Deadline::max());
  for (unsigned seed = 0; seed < 500; ++seed) {
    RandomTerms random(seed);
    const Term formula = random.conjunction();
    const Solution solution = backend.solve(formula, random.variables(), 1'000'000);
    ASSERT_EQ(solution.answer,
              hasModel(random, formula) ? Answer::Satisfiable : Answer::Unsatisfiable)
        << "seed " << seed << ": " << toString(formula);
    if (solution.answer == Answer::Satisfiable) {
      Values model{};
      std::ranges::copy(solution.values, model.begin());
      ASSERT_TRUE(valueOf(formula, model) != 0) << "seed " << seed << ": " << toString(formula);
    }
  }
}

TEST(Deduction, SplitsAMixedRadixOfOpenWidthOnlyIfTheDigitFits) {
  TermPool pool;
  const auto index = [&](const char *name) {
    return pool.apply({name, {0, infinity}, trait::localId(0)});
  };
  const Term width = pool.apply({"width", Range::ofSigned(32), trait::open});
  const Term x1 = index("x1");
  const Term y1 = index("y1");
  const Term x2 = index("x2");
  const Term y2 = index("y2");
  const Term collide =
      equal(x1 + width * y1, x2 + width * y2) && (!equal(x1, x2) || !equal(y1, y2));
  EXPECT_TRUE(deduce(collide && x1 < width && x2 < width, Indices::AsWritten).isFalse());
  EXPECT_FALSE(deduce(collide && x1 <= width && x2 < width, Indices::AsWritten).isFalse());
}

TEST(Solver, StopsAtTheDeadline) {
  TermPool pool;
  Solver solver(std::chrono::steady_clock::now() - std::chrono::seconds(1));
  EXPECT_THROW(static_cast<void>(solver.decide(pool.apply({"x"}) > 0)), OutOfTime);
}

} // namespace
} // namespace lockstep::prove::testing

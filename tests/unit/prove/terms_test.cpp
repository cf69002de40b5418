#include "random_terms.h"

#include "prove/terms/print.h"
#include "prove/terms/substitution.h"

#include <gtest/gtest.h>

namespace lockstep::prove::testing {
namespace {

TEST(Terms, SimplifyingKeepsTheMeaningAndTheRange) {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    RandomTerms random(seed);
    const Sample sample = seed % 3 == 0 ? random.formula(2) : random.integer(3);
    bool agrees = true;
    random.forEachAssignment([&](const Values &values) {
      const Int expected = sample.meaning(values);
      agrees = agrees && valueOf(sample.term, values) == expected &&
               sample.term->range.contains(expected);
    });
    ASSERT_TRUE(agrees) << "seed " << seed << ": " << toString(sample.term);
  }
}

TEST(Terms, SubstitutingEveryVariableGivesTheValue) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    RandomTerms random(seed);
    const Sample sample = random.integer(3);
    Values values{};
    Substitution substitute;
    for (std::size_t i = 0; const Term variable : random.variables()) {
      values.at(i) = (seed >> i) % 2 == 0 ? variable->range.lo : variable->range.hi;
      substitute.bind(variable, random.pool.constant(values.at(i++)));
    }
    ASSERT_TRUE(substitute(sample.term).is(sample.meaning(values))) << "seed " << seed;
  }
}

TEST(Terms, JoiningDigitsKeepsTheMeaning) {
  unsigned joined = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    RandomTerms random(seed);
    const Term index = random.integer(1).term;
    const Term radix = maximum(random.integer(1).term, random.pool.constant(1));
    const Term scale = random.integer(0).term;
    const Term stride = seed % 2 == 0 ? radix : radix + random.integer(0).term;
    const Term sum = scale * (remainder(index, radix) + stride * quotient(index, radix)) +
                     random.integer(1).term;
    const Term result = joinDigits(sum);
    joined += result != sum ? 1 : 0;
    bool agrees = true;
    random.forEachAssignment(
        [&](const Values &values) { agrees &= valueOf(result, values) == valueOf(sum, values); });
    ASSERT_TRUE(agrees) << "seed " << seed << ": " << toString(sum);
  }
  EXPECT_GT(joined, 20U);
}

TEST(Terms, MasksBecomeArithmetic) {
  TermPool pool;
  const Term t = pool.apply({"t", {0, 255}});
  EXPECT_EQ(bitAnd(t, pool.constant(31)), remainder(t, 32));
  EXPECT_EQ(bitOr(t * 4, pool.constant(3)), t * 4 + 3);
  EXPECT_EQ(toString(bitAnd(t, pool.constant(-32))), "32 * (t / 32)");
}

TEST(Terms, AFloorWrittenWithTruncatingDivisionIsOne) {
  TermPool pool;
  const Term n = pool.apply({"n"});
  EXPECT_EQ(choice(n < 0, -quotient(-n + 7, 8), quotient(n, 8)), quotient(n, 8));
}

TEST(Terms, ComparisonsPrintAsAUserWouldWriteThem) {
  TermPool pool;
  const Term n = pool.apply({"n"});
  const Term pitch = pool.apply({"pitch"});
  EXPECT_EQ(toString(n <= 256), "n <= 256");
  EXPECT_EQ(toString(pitch >= n), "pitch >= n");
  EXPECT_EQ(toString(zero(remainder(n, 32))), "(n % 32) == 0");
}

TEST(Ranges, NoBoundStaysNoBound) {
  const Range anything;
  EXPECT_EQ(anything + Range::only(5), anything);
  EXPECT_EQ((Range{0, infinity} * Range::only(-2)), (Range{-infinity, 0}));
  EXPECT_EQ(anything * Range::only(0), Range::only(0));
  EXPECT_LT((Range::only(twoTo(100)) * Range::only(twoTo(100))).lo, infinity);
}

} // namespace
} // namespace lockstep::prove::testing

#include "generate/build/builder.h"

#include <gtest/gtest.h>

namespace lockstep::generate {
namespace {

Wide apply(std::string_view op, Wide a, Wide b) {
  switch (op.front()) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return a / b;
  case '%': return a % b;
  case '&': return a & b;
  case '|': return a | b;
  case '^': return a ^ b;
  case '<': return a * (Wide{1} << b);
  default: return a >> b;
  }
}

Range someRange(Builder &b, Range within) {
  const Wide one = randomValue(b, within);
  const Wide other = randomValue(b, within);
  return {std::min(one, other), std::max(one, other)};
}

TEST(Ranges, HoldEveryResult) {
  Builder b(1);
  b.kernel.features.add(Feature::Boundaries);
  for (int round = 0; round < 20'000; ++round) {
    const std::string_view op = b.random.pick({"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"});
    const Range all =
        rangeOf(b.random.pick({Scalar::Char, Scalar::UShort, Scalar::Int, Scalar::UInt}));
    const Range divisors =
        all.low < 0 && b.random.percent(50) ? Range{all.low, -2} : Range{1, all.high};
    const Range left = someRange(b, all);
    const Range right = someRange(b, op.size() == 2           ? Range{0, 31}
                                     : op == "/" || op == "%" ? divisors
                                                              : all);
    const Wide result = apply(op, randomValue(b, left), randomValue(b, right));
    ASSERT_TRUE(exactRange(op, left, right).holds({result, result})) << op << " in round " << round;
  }
}

TEST(Ranges, AreKeptByWhatIsFittedToThem) {
  Builder b(2);
  b.kernel.features.add("boundaries,builtins,narrow,long");
  for (int round = 0; round < 20'000; ++round) {
    const Scalar scalar = randomInteger(b);
    const Variable variable = {"x", numberShape({scalar}, someRange(b, rangeOf(scalar)))};
    const Range wanted =
        b.random.percent(50) ? randomRange(b, scalar) : Range{1, b.random.between(1, 100)};
    ASSERT_TRUE(wanted.holds(fit(b, nameOf(variable), wanted).range)) << "round " << round;
  }
}

} // namespace
} // namespace lockstep::generate

#include "generate/build/builder.h"
#include "generate/generate.h"

namespace lockstep::generate {

Statement generateDeadBlock(std::uint64_t seed, const Surroundings &surroundings) {
  Builder b(seed);
  b.prefix = "emi_";
  b.kernel.features = surroundings.features;
  drawWeights(b);
  b.budget = static_cast<int>(b.random.between(2, 20));
  b.expressionDepth = b.random.between(1, 2);

  const unsigned deadArrayLength = surroundings.deadArrayLength;
  const Type whole = {Scalar::Int};
  const Variable array = {surroundings.deadArray,
                          pointerShape(numberShape(whole), Space::Local, deadArrayLength), true};
  const auto element = [&](unsigned index) {
    return make(Expression::Kind::Index, whole, "", {nameOf(array), constant(whole, index)});
  };
  b.checksum = {"emi_sum", numberShape({Scalar::UInt})};
  b.scope = {.variables = surroundings.variables, .isConverged = false, .depth = 1};
  b.scope.variables.push_back(array);
  if (surroundings.isInLoop)
    b.scope.targets = {{"break"}, {"continue"}};
  if (const auto result = surroundings.result) {
    b.scope.targets.push_back({"return"});
    b.leave = [&b, result] {
      Statement leave = {.kind = Statement::Kind::Return};
      if (*result)
        leave.operands = {expression(b, {**result})};
      return Block{leave};
    };
  }

  const unsigned lower = b.random.below(deadArrayLength - 1);
  const unsigned higher = b.random.between(lower + 1, deadArrayLength - 1);
  Statement dead =
      deadBlock(b, comparison("<", element(higher), element(lower)), b.random.between(2, 8));
  // With the store, no compiler can drop what comes before it.
  Block &body = dead.blocks.front();
  const bool endsInJump =
      body.back().kind == Statement::Kind::Jump || body.back().kind == Statement::Kind::Return;
  body.insert(body.end() - (endsInJump ? 1 : 0),
              assignment(element(lower), cast(nameOf(b.checksum), Scalar::Int)));
  body.insert(body.begin(), declaration(b.checksum, cast(element(0), Scalar::UInt)));
  return dead;
}

} // namespace lockstep::generate

#include "frontend/translate/reciprocals.h"

#include "frontend/normalise/emitter.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Empty for any other value.
StringRef parameterName(const Value *value) {
  return immediateOf(value, ir::Op::Parameter) ? asPrimitive(value)->note : "";
}

/// Each use of a thread's id is a call of its own.
bool isSame(const Value *a, const Value *b) {
  const std::optional<Primitive> primitive = asPrimitive(a);
  return a == b || (primitive && primitive->instruction.op >= ir::Op::LocalId &&
                    primitive->instruction.op <= ir::Op::GroupCount &&
                    immediateOf(b, primitive->instruction.op) == primitive->instruction.immediate);
}

/// The other factor, if `high` is the upper half of a product with `factor`.
const Value *cofactor(const Value *high, const Value *factor) {
  if (!immediateOf(high, ir::Op::UMulHigh))
    return nullptr;
  const auto *product = cast<CallInst>(high);
  for (const unsigned i : {0U, 1U})
    if (isSame(product->getArgOperand(i), factor))
      return product->getArgOperand(1 - i);
  return nullptr;
}

} // namespace

void restoreDivisions(Function &function, DivisorOf divisorOf) {
  for (BinaryOperator *shifted : allOf<BinaryOperator>(function)) {
    const auto *sum = dyn_cast<BinaryOperator>(shifted->getOperand(0));
    if (shifted->getOpcode() != Instruction::LShr || !shifted->getType()->isIntegerTy(32) ||
        sum == nullptr || sum->getOpcode() != Instruction::Add)
      continue;
    for (const unsigned i : {0U, 1U}) {
      Value *dividend = sum->getOperand(i);
      const Value *multiplier = cofactor(sum->getOperand(1 - i), dividend);
      Emitter emit(shifted);
      Value *divisor = multiplier != nullptr ? divisorOf(emit, parameterName(multiplier),
                                                         parameterName(shifted->getOperand(1)))
                                             : nullptr;
      if (divisor == nullptr)
        continue;
      // The upper half is at most the dividend, so below 2^31 the sum cannot wrap.
      Value *otherwise = emit.primitive({.op = ir::Op::Opaque, .pure = true}, shifted->getType(),
                                        {dividend, divisor},
                                        "a division by multiplication of a number from 2^31 up");
      replaceAndErase(*shifted, emit.CreateSelect(emit.CreateIsNotNeg(dividend),
                                                  emit.CreateUDiv(dividend, divisor), otherwise));
      break;
    }
  }
}

} // namespace lockstep::frontend

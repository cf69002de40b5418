#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"
#include "ir/math_function.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr unsigned wordBits = 64;
constexpr unsigned wideBits = 2 * wordBits;

Value *negatedIf(Emitter &emit, Value *condition, Value *value) {
  return emit.CreateSelect(condition, emit.CreateNeg(value), value);
}

Value *highWord(Emitter &emit, Value *wide) {
  return emit.CreateTrunc(emit.CreateLShr(wide, wordBits), emit.getInt64Ty());
}

/// Long division, a bit at a time. The quotient takes the place of the dividend as that is used up.
Value *divideUnsigned(Emitter &emit, Value *dividend, Value *divisor, bool givesQuotient) {
  Type *type = dividend->getType();
  Function &function = *emit.GetInsertBlock()->getParent();
  Value *zero = ConstantInt::get(type, 0);
  AllocaInst *quotient = addVariable(function, zero);
  AllocaInst *remainder = addVariable(function, zero);
  emit.CreateStore(dividend, quotient);
  emit.CreateStore(zero, remainder);
  emit.repeat(emit.getInt32(wideBits), [&](Value *) {
    Value *bits = emit.CreateLoad(type, quotient);
    Value *rest = emit.CreateShl(emit.CreateLoad(type, remainder), 1);
    rest = emit.CreateOr(rest, emit.CreateLShr(bits, wideBits - 1));
    Value *fits = emit.CreateICmpUGE(rest, divisor);
    emit.CreateStore(emit.CreateSelect(fits, emit.CreateSub(rest, divisor), rest), remainder);
    bits = emit.CreateShl(bits, 1);
    emit.CreateStore(emit.CreateOr(bits, emit.CreateZExt(fits, type)), quotient);
  });
  // This is zero, and is there to divide by zero where the source does.
  Value *check = emit.CreateUDiv(emit.getInt64(0),
                                 emit.CreateZExt(emit.CreateIsNotNull(divisor), emit.getInt64Ty()));
  Value *result = emit.CreateLoad(type, givesQuotient ? quotient : remainder);
  return emit.CreateOr(result, emit.CreateZExt(check, type));
}

Value *divide(Emitter &emit, Instruction &step) {
  Value *a = step.getOperand(0);
  Value *b = step.getOperand(1);
  const bool givesQuotient = is_contained({Instruction::UDiv, Instruction::SDiv}, step.getOpcode());
  if (is_contained({Instruction::UDiv, Instruction::URem}, step.getOpcode()))
    return divideUnsigned(emit, a, b, givesQuotient);
  Value *isNegative = emit.CreateIsNeg(givesQuotient ? emit.CreateXor(a, b) : a);
  a = negatedIf(emit, emit.CreateIsNeg(a), a);
  b = negatedIf(emit, emit.CreateIsNeg(b), b);
  return negatedIf(emit, isNegative, divideUnsigned(emit, a, b, givesQuotient));
}

/// The top 64 bits round as the whole does, if the last of them is set where any bit below is.
Value *toFloat(Emitter &emit, Instruction &step) {
  Value *value = step.getOperand(0);
  Value *isNegative = isa<SIToFPInst>(step) ? emit.CreateIsNeg(value) : emit.getFalse();
  Value *size = negatedIf(emit, isNegative, value);
  Value *spare = emit.primitive(ir::Op::LeadingZeros, emit.getInt64Ty(), {highWord(emit, size)});
  Value *raised = emit.CreateShl(size, emit.CreateZExt(spare, size->getType()));
  Value *sticky = emit.CreateIsNotNull(emit.CreateTrunc(raised, emit.getInt64Ty()));
  Value *top = highWord(emit, raised);
  top = emit.CreateUIToFP(emit.CreateOr(top, emit.CreateZExt(sticky, top->getType())),
                          step.getType());
  Value *exponent =
      emit.CreateSub(emit.getInt32(wordBits), emit.CreateTrunc(spare, emit.getInt32Ty()));
  Value *real = emit.primitive(ir::Op::Math, step.getType(), {top, exponent},
                               std::to_underlying(ir::MathFunction::Ldexp));
  return emit.CreateSelect(isNegative, emit.CreateFNeg(real), real);
}

} // namespace

void expandWideDivisions(Function &function) {
  for (Instruction *step : allOf<Instruction>(function)) {
    if ((!step->isIntDivRem() && !isa<SIToFPInst, UIToFPInst>(step)) ||
        !step->getOperand(0)->getType()->isIntegerTy(wideBits))
      continue;
    Emitter emit(step);
    replaceAndErase(*step, step->isIntDivRem() ? divide(emit, *step) : toFloat(emit, *step));
  }
}

} // namespace lockstep::frontend

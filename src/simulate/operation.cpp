#include "simulate/operation.h"

namespace lockstep::simulate {

Operation operationOf(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  const ir::Type operandType =
      instruction.operands.empty() ? ir::Type::Void : kernel[instruction.operands.front()].type;
  return {instruction.op, instruction.type, operandType, instruction.immediate};
}

bool isArbitraryDivision(const Operation &operation, Bits a, Bits b) {
  const unsigned width = ir::bitsOf(operation.type);
  const bool isSigned = operation.op == ir::Op::SDiv || operation.op == ir::Op::SRem;
  return b == 0 || (isSigned && b == lowMask(width) && a == Bits{1} << (width - 1));
}

Bits applyPure(const Operation &operation, Bits a, Bits b, Bits c) {
  return withMeaning(operation, [&](auto meaning) -> Bits { return meaning(a, b, c); });
}

Bits applyAtomic(ir::AtomicOp op, ir::Type type, Bits old, Bits value, Bits expected) {
  const auto combine = [&](ir::Op with) { return applyPure({with, type, type}, old, value); };
  using enum ir::AtomicOp;
  switch (op) {
  case Exchange: return value;
  case CompareExchange: return old == expected ? value : old;
  case Add: return combine(ir::Op::Add);
  case Sub: return combine(ir::Op::Sub);
  case And: return combine(ir::Op::And);
  case Or: return combine(ir::Op::Or);
  case Xor: return combine(ir::Op::Xor);
  case SMin: return combine(ir::Op::SMin);
  case SMax: return combine(ir::Op::SMax);
  case UMin: return combine(ir::Op::UMin);
  case UMax: return combine(ir::Op::UMax);
  case IncrementWrap: return old >= value ? 0 : old + 1;
  case DecrementWrap: return old == 0 || old > value ? value : old - 1;
  case FAdd: return combine(ir::Op::FAdd);
  case Mul: return combine(ir::Op::Mul);
  case FMul: return combine(ir::Op::FMul);
  case FMin: return applyMath(ir::MathFunction::Fmin, type, old, value, 0);
  case FMax: return applyMath(ir::MathFunction::Fmax, type, old, value, 0);
  }
  std::unreachable();
}

Bits reverseBits(Bits bits, unsigned width) {
  Bits reversed = 0;
  for (unsigned bit = 0; bit < width; ++bit)
    reversed = reversed << 1 | (bits >> bit & 1);
  return reversed;
}

} // namespace lockstep::simulate

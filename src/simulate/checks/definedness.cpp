#include "simulate/checks/definedness.h"

namespace lockstep::simulate {
namespace {

constexpr Bits all = ~Bits{0};

struct Operand {
  Bits value = 0;
  Bits unknown = 0;

  [[nodiscard]] Bits ones() const { return value & ~unknown; }
  [[nodiscard]] Bits zeros() const { return ~value & ~unknown; }
};

/// A carry runs upwards.
Bits fromLowest(Bits bits) { return bits | -bits; }

/// Memory counts a byte that is partly set as set.
Bits inWholeBytes(Bits bits) {
  for (unsigned shift = 0; shift < 64; shift += 8)
    if ((bits >> shift & 0xff) != 0)
      bits |= Bits{0xff} << shift;
  return bits;
}

Bits unknownResult(const Operation &operation, Operand a, Operand b, Operand c) {
  using enum ir::Op;
  const Bits either = a.unknown | b.unknown;
  switch (operation.op) {
  case And: return either & ~a.zeros() & ~b.zeros();
  case Or: return either & ~a.ones() & ~b.ones();
  case Xor: return either;
  case Add:
  case Sub: return fromLowest(either);
  case Mul:
    return fromLowest(a.unknown * (b.value | fromLowest(b.unknown))) |
           fromLowest(b.unknown * (a.value | fromLowest(a.unknown))) |
           fromLowest(a.unknown & -Bits{b.unknown != 0});
  case Shl:
  case LShr:
  case AShr: return b.unknown != 0 ? all : applyPure(operation, a.unknown, b.value);
  case ZExt: return operation.operandType == ir::Type::I1 ? inWholeBytes(a.unknown) : a.unknown;
  case Trunc:
  case SExt:
  case Bitcast:
  case PointerToInt:
  case IntToPointer: return applyPure(operation, a.unknown);
  case Eq:
  case Ne: return ((a.value ^ b.value) & ~either) != 0 ? 0 : all;
  case Select:
    if (a.unknown == 0)
      return a.value != 0 ? b.unknown : c.unknown;
    return b.unknown | c.unknown | inWholeBytes(b.value ^ c.value);
  default: return all;
  }
}

} // namespace

void narrowUninitialised(Registers &registers, const Step &step, Lane lane) {
  const auto operand = [&](std::size_t i, ir::Type type) -> Operand {
    return {registers[step.in[i]][lane],
            registers.unknownBits(step.in[i], lane) & lowMask(ir::bitsOf(type))};
  };
  const Operation &operation = step.operation;
  const bool selects = operation.op == ir::Op::Select;
  const ir::Type others = selects ? operation.type : operation.operandType;
  const Operand a = operand(0, operation.operandType);
  const Operand b = operand(1, others);
  const Operand c = operand(2, others);
  if ((a.unknown | b.unknown | c.unknown) != 0)
    registers.setUnknownBits(step.result, lane, unknownResult(operation, a, b, c),
                             ir::bitsOf(operation.type));
}

void narrowUninitialised(Registers &registers, Register r, Lane lane, ir::Type type, Word loaded) {
  const Bits bytes = (loaded.copied().taints & uninitialised * Word::eachByte) / uninitialised;
  registers.setUnknownBits(r, lane, bytes * 0xff, ir::bitsOf(type));
}

Word wordOf(const Registers &registers, Register r, Lane lane) {
  const Taint taint = registers.taint(r, lane);
  Word word = Word::of(registers[r][lane], taint);
  if ((taint & partlyUninitialised) != 0)
    for (unsigned shift = 0; shift < 64; shift += 8)
      if ((registers.unknownBits(r, lane) >> shift & 0xff) == 0xff)
        word.taints |= Bits{uninitialised} << shift;
  return word;
}

} // namespace lockstep::simulate

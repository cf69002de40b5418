#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr unsigned maxDepth = 24;
constexpr unsigned maxBits = 64;

/// Some bits of an integer: a constant, and those of `source` shifted down and masked.
struct Bits {
  std::uint64_t ones = 0;
  Value *source = nullptr;
  int shift = 0;
  std::uint64_t taken = 0;

  [[nodiscard]] Bits movedUp(int by) const {
    const auto move = [&](std::uint64_t bits) { return by < 0 ? bits >> -by : bits << by; };
    return {move(ones), source, shift - by, move(taken)};
  }
};

std::uint64_t allBitsOf(const Value *value) {
  return maskTrailingOnes<std::uint64_t>(value->getType()->getIntegerBitWidth());
}

bool isWord(const Value *value) {
  return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() <= maxBits;
}

/// Follows the wanted bits back through masks, shifts and unions, as far as one value has them all.
class Tracer {
public:
  Bits trace(Value *value, std::uint64_t wanted, unsigned depth = 0) {
    wanted &= allBitsOf(value);
    if (wanted == 0)
      return {};
    if (const auto *constant = dyn_cast<ConstantInt>(value))
      return {.ones = constant->getZExtValue() & wanted};
    const Bits own{.source = value, .taken = wanted};
    auto *step = dyn_cast<Instruction>(value);
    if (step == nullptr || depth == maxDepth || stepsLeft_-- <= 0)
      return own;
    if (isa<ZExtInst, TruncInst>(step))
      return isWord(step->getOperand(0)) ? trace(step->getOperand(0), wanted, depth + 1) : own;
    if (step->getOpcode() == Instruction::Or) {
      Bits a = trace(step->getOperand(0), wanted, depth + 1);
      Bits b = trace(step->getOperand(1), wanted, depth + 1);
      if (a.source != nullptr)
        std::swap(a, b);
      if (a.source != nullptr && (a.source != b.source || a.shift != b.shift))
        return own;
      return {a.ones | b.ones, b.source, b.shift, a.taken | b.taken};
    }
    const auto *operand =
        isa<BinaryOperator>(step) ? dyn_cast<ConstantInt>(step->getOperand(1)) : nullptr;
    if (operand == nullptr)
      return own;
    if (step->getOpcode() == Instruction::And)
      return trace(step->getOperand(0), wanted & operand->getZExtValue(), depth + 1);
    if (!step->isLogicalShift() || operand->getValue().uge(operand->getBitWidth()))
      return own;
    const int by = static_cast<int>(operand->getZExtValue());
    return step->getOpcode() == Instruction::Shl
               ? trace(step->getOperand(0), wanted >> by, depth + 1).movedUp(by)
               : trace(step->getOperand(0), wanted << by, depth + 1).movedUp(-by);
  }

private:
  int stepsLeft_ = 64;
};

} // namespace

Value *foldBitFields(Instruction &instruction) {
  const unsigned opcode = instruction.getOpcode();
  if (!is_contained({Instruction::And, Instruction::Or, Instruction::LShr}, opcode) &&
      !isa<TruncInst>(instruction))
    return nullptr;
  if (!isWord(&instruction))
    return nullptr;
  const Bits bits = Tracer().trace(&instruction, allBitsOf(&instruction));
  if (bits.source == nullptr)
    return ConstantInt::get(instruction.getType(), bits.ones);
  // Only a whole value is an improvement, since a field of one would take as many instructions.
  if (bits.source == &instruction || bits.ones != 0 || bits.shift != 0 ||
      bits.taken != allBitsOf(bits.source))
    return nullptr;
  return Emitter(&instruction).CreateZExt(bits.source, instruction.getType());
}

} // namespace lockstep::frontend

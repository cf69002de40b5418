// The integer instructions of PTX that a proof leaves opaque and a run computes.
#include "frontend/builtins/ptx_step.h"

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// The thread's carry flag, which outlives a piece of assembly.
AllocaInst *carryFlag(Call &c) {
  constexpr StringLiteral carryMark = "lockstep.carry";
  BasicBlock &entry = c.site().getFunction()->getEntryBlock();
  for (Instruction &instruction : entry)
    if (instruction.hasMetadata(carryMark))
      return cast<AllocaInst>(&instruction);
  AllocaInst *flag = Emitter(&entry.front()).CreateAlloca(c.getInt1Ty());
  flag->setMetadata(carryMark, MDNode::get(c.getContext(), {}));
  return flag;
}

Value *sumWithCarry(const PtxStep &step) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  Value *a = step.in(1);
  Value *b = step.in(2);
  if (opcode.starts_with("mad")) {
    a = step.has("hi") ? c.mulHigh(a, b, step.isSigned()) : c.CreateMul(a, b);
    b = step.in(3);
  }
  AllocaInst *flag = carryFlag(c);
  Value *carried = opcode.ends_with("c")
                       ? c.CreateZExt(c.CreateLoad(c.getInt1Ty(), flag), step.type())
                       : Call::integer(a, 0);
  const bool subtracts = opcode.starts_with("sub");
  const auto combine = [&](Value *x, Value *y) {
    Value *result = subtracts ? c.CreateSub(x, y) : c.CreateAdd(x, y);
    return std::pair{result, c.CreateICmpULT(subtracts ? x : result, y)};
  };
  const auto [partial, first] = combine(a, b);
  const auto [result, second] = combine(partial, carried);
  if (step.has("cc"))
    c.CreateStore(step.guarded(c.CreateOr(first, second), c.CreateLoad(c.getInt1Ty(), flag)), flag);
  return result;
}

Value *product24(const PtxStep &step) {
  Call &c = step.call();
  const auto factor = [&](std::size_t i) {
    Value *top = c.CreateShl(c.CreateZExt(step.in(i), c.getInt64Ty()), 40);
    return step.isSigned() ? c.CreateAShr(top, 40) : c.CreateLShr(top, 40);
  };
  Value *first = factor(1);
  Value *product = c.CreateMul(first, factor(2));
  Value *part = c.CreateTrunc(c.CreateLShr(product, step.has("hi") ? 16 : 0), step.type());
  return step.opcode() == "mad24" ? c.CreateAdd(part, step.in(3)) : part;
}

Value *saturatedSum(const PtxStep &step) {
  Call &c = step.call();
  Value *a = c.CreateSExt(step.in(1), c.getInt64Ty());
  Value *b = c.CreateSExt(step.in(2), c.getInt64Ty());
  Value *sum = step.opcode() == "add" ? c.CreateAdd(a, b) : c.CreateSub(a, b);
  return c.minimum(c.maximum(sum, Call::integer(sum, INT32_MIN), true), c.getInt64(INT32_MAX),
                   true);
}

/// A sum, a minimum or a maximum, of words or of the two halves of each.
Value *byLanes(const PtxStep &step, bool ofPairs, bool isSigned) {
  Call &c = step.call();
  const unsigned width = ofPairs ? 16 : 32;
  SmallVector<Value *> lanes;
  for (unsigned lane = 0; lane < 32 / width; ++lane) {
    Value *a = c.field(step.word(1), lane, width);
    Value *b = c.field(step.word(2), lane, width);
    Value *result = step.opcode() == "add" ? c.CreateAdd(a, b)
                                           : (step.opcode() == "min" ? c.minimum(a, b, isSigned)
                                                                     : c.maximum(a, b, isSigned));
    lanes.push_back(step.has("relu") ? c.maximum(result, Call::integer(a, 0), true) : result);
  }
  return c.pack(lanes);
}

} // namespace

Value *integerResultInAnyMode(const PtxStep &step) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  const bool ofPairs = step.has("s16x2") || step.has("u16x2");
  if (is_contained({"add", "min", "max"}, opcode) &&
      (ofPairs || (step.has("s32") && step.has("relu"))))
    return byLanes(step, ofPairs, !step.has("u16x2"));
  if (step.types().size() != 1 || step.isFloat())
    return nullptr;
  if (is_contained({"addc", "subc", "madc"}, opcode) || step.has("cc"))
    return sumWithCarry(step);
  if (opcode.ends_with("24") && (step.modesAre({"lo"}) || step.modesAre({"hi"})))
    return product24(step);
  if ((opcode == "add" || opcode == "sub") && step.modesAre({"sat"}))
    return saturatedSum(step);
  if (opcode != "sad")
    return nullptr;
  Value *high = c.maximum(step.in(1), step.in(2), step.isSigned());
  Value *distance = c.CreateSub(high, c.minimum(step.in(1), step.in(2), step.isSigned()));
  return c.CreateAdd(distance, step.in(3));
}

} // namespace lockstep::frontend

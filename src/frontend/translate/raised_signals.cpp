#include "frontend/translate/raised_signals.h"

#include "frontend/normalise/emitter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

enum class Effect : std::uint8_t { Reads, Polls, Raises, Other };

Effect effectOfWrite(const Value *value) {
  return isa<ConstantInt>(value) && !cast<ConstantInt>(value)->isZero() ? Effect::Raises
                                                                        : Effect::Other;
}

/// For a sum, a maximum or a union of bits.
Effect effectOfIncrease(const Value *operand) {
  const auto *step = dyn_cast<ConstantInt>(operand);
  if (step == nullptr || step->isNegative())
    return Effect::Other;
  return step->isZero() ? Effect::Polls : Effect::Raises;
}

Effect effectOfSwap(const Value *value, const Value *expected) {
  return value == expected ? Effect::Polls : effectOfWrite(value);
}

Effect effectOfPrimitive(const ir::Instruction &made, const Instruction &call) {
  if (made.op == Op::Load)
    return made.scope == ir::Scope::None ? Effect::Reads : Effect::Polls;
  if (made.op == Op::Store)
    return effectOfWrite(call.getOperand(1));
  if (made.op != Op::Atomic)
    return ir::onlyGivesValue(made.op) ? Effect::Reads : Effect::Other;
  switch (static_cast<ir::AtomicOp>(made.immediate)) {
  case ir::AtomicOp::Exchange: return effectOfWrite(call.getOperand(1));
  case ir::AtomicOp::CompareExchange: return effectOfSwap(call.getOperand(1), call.getOperand(2));
  case ir::AtomicOp::Add:
  case ir::AtomicOp::Or:
  case ir::AtomicOp::UMax: return effectOfIncrease(call.getOperand(1));
  default: return Effect::Other;
  }
}

Effect effectOf(const Instruction &access) {
  if (isa<LoadInst>(access))
    return access.isAtomic() ? Effect::Polls : Effect::Reads;
  if (const auto *store = dyn_cast<StoreInst>(&access))
    return effectOfWrite(store->getValueOperand());
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&access))
    return effectOfSwap(swap->getNewValOperand(), swap->getCompareOperand());
  if (const std::optional<Primitive> primitive = asPrimitive(&access))
    return effectOfPrimitive(primitive->instruction, access);
  const auto *update = dyn_cast<AtomicRMWInst>(&access);
  switch (update != nullptr ? update->getOperation() : AtomicRMWInst::BAD_BINOP) {
  case AtomicRMWInst::Xchg: return effectOfWrite(update->getValOperand());
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Or:
  case AtomicRMWInst::UMax: return effectOfIncrease(update->getValOperand());
  default: return Effect::Other;
  }
}

/// Whether it follows from constants and the launch's ids and sizes alone.
bool isSameInEachLaunch(const Value *value) {
  SetVector<const Value *> parts;
  parts.insert(value);
  for (std::size_t i = 0; i < parts.size(); ++i)
    if (isa<BinaryOperator, CastInst, PHINode>(parts[i]))
      parts.insert_range(cast<User>(parts[i])->operand_values());
    else if (const std::optional<Primitive> primitive = asPrimitive(parts[i]);
             primitive ? primitive->instruction.op < Op::LocalId ||
                             primitive->instruction.op > Op::GroupCount
                       : !isa<ConstantData>(parts[i]))
      return false;
  return true;
}

bool isTestedAlike(const Instruction &poll) {
  SetVector<const Value *> copies;
  copies.insert(&poll);
  for (std::size_t i = 0; i < copies.size(); ++i)
    for (const Use &use : copies[i]->uses()) {
      const User *user = use.getUser();
      if (isa<CastInst, PHINode, ExtractValueInst>(user))
        copies.insert(user);
      else if (!isa<ICmpInst>(user) ||
               !isSameInEachLaunch(user->getOperand(1 - use.getOperandNo())))
        return false;
    }
  return true;
}

bool pointsInto(const Value *pointer, const Value &object) {
  if (!pointer->getType()->isPointerTy())
    return false;
  SmallVector<const Value *> bases;
  getUnderlyingObjects(pointer, bases, nullptr, 0);
  return is_contained(bases, &object);
}

} // namespace

Type *raisedSignalIn(Function &function, const Value &object) {
  Type *polled = nullptr;
  bool isRaised = false;
  for (const Instruction *access : allOf<Instruction>(function)) {
    if (!access->mayReadOrWriteMemory() || access->hasMetadata(ghostMark) ||
        none_of(access->operand_values(),
                [&](const Value *operand) { return pointsInto(operand, object); }))
      continue;
    const Effect effect = effectOf(*access);
    if (effect == Effect::Other || (effect == Effect::Polls && !isTestedAlike(*access)))
      return nullptr;
    isRaised |= effect == Effect::Raises;
    if (effect == Effect::Polls)
      polled =
          isa<AtomicCmpXchgInst>(access) ? access->getOperand(1)->getType() : access->getType();
  }
  return isRaised && polled != nullptr && polled->isIntegerTy() ? polled : nullptr;
}

} // namespace lockstep::frontend

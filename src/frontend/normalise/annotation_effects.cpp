#include "frontend/normalise/annotation_effects.h"

#include "frontend/normalise/emitter.h"
#include "support/error.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <format>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

bool onlyAnnotationsUse(const Value &pointer) {
  return all_of(pointer.users(), [](const User *user) {
    return isa<AddrSpaceCastInst>(user) ? onlyAnnotationsUse(*user)
                                        : cast<Instruction>(user)->hasMetadata(ghostMark);
  });
}

bool isScratch(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, [](const Value *object) {
    return isa<AllocaInst>(object) && cast<AllocaInst>(object)->hasMetadata(scratchMark);
  });
}

bool synchronises(const Instruction &instruction) {
  const std::optional<Primitive> primitive = asPrimitive(&instruction);
  if (!primitive)
    return instruction.isAtomic();
  const ir::Instruction &step = primitive->instruction;
  switch (step.op) {
  case Op::Load:
  case Op::Store: return step.scope != ir::Scope::None;
  case Op::Warp: return static_cast<ir::WarpOp>(step.immediate) == ir::WarpOp::Sync;
  default:
    return is_contained(
        {Op::Atomic, Op::Fence, Op::Barrier, Op::BarrierCount, Op::AsyncCopy, Op::AsyncWait},
        step.op);
  }
}

/// Null if the instruction writes nothing.
const Value *writtenPointer(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return store->getPointerOperand();
  const std::optional<Primitive> primitive = asPrimitive(&instruction);
  return primitive && is_contained({Op::Store, Op::Copy, Op::Set}, primitive->instruction.op)
             ? instruction.getOperand(0)
             : nullptr;
}

/// The calls that lead to the instruction, outermost first, since it may be deep in a library.
std::string placesOf(const Instruction &instruction) {
  std::string places;
  for (const DILocation *place = instruction.getDebugLoc().get(); place != nullptr;
       place = place->getInlinedAt())
    places.insert(0, std::format("{}:{}:{}: ", place->getFilename().str(), place->getLine(),
                                 place->getColumn()));
  return places;
}

} // namespace

void markScratchVariables(Function &function) {
  for (AllocaInst *variable : allOf<AllocaInst>(function))
    if (onlyAnnotationsUse(*variable))
      variable->setMetadata(scratchMark, MDNode::get(function.getContext(), {}));
}

void rejectAnnotationEffect(const Instruction &instruction) {
  if (!instruction.hasMetadata(ghostMark))
    return;
  if (synchronises(instruction))
    throw InputError(placesOf(instruction) +
                     "an annotation cannot contain a barrier, a fence or an atomic operation");
  if (const Value *pointer = writtenPointer(instruction); pointer != nullptr && !isScratch(pointer))
    throw InputError(placesOf(instruction) +
                     "an annotation cannot write to anything that is declared outside it");
}

} // namespace lockstep::frontend

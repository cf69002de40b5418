#include "frontend/normalise/annotation_code.h"

#include "frontend/normalise/emitter.h"
#include "support/error.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace lockstep::frontend {
using namespace llvm;

StringRef calleeName(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  return call == nullptr ? "" : call->getCalledOperand()->getName();
}

AnnotationCode::AnnotationCode(CallInst &first, CallInst &last) : first_(&first), last_(&last) {
  first.getParent()->splitBasicBlock(&first);
  last.getParent()->splitBasicBlock(last.getNextNode());
}

Instruction &AnnotationCode::entrance() const {
  return *first_->getParent()->getSinglePredecessor()->getTerminator();
}

std::vector<BasicBlock *> AnnotationCode::blocks() const {
  SetVector<BasicBlock *, std::vector<BasicBlock *>> found;
  found.insert(first_->getParent());
  for (std::size_t i = 0; i < found.size(); ++i)
    if (found[i] != last_->getParent())
      found.insert_range(successors(found[i]));
  if (any_of(drop_begin(found), [&](BasicBlock *block) {
        return !all_of(predecessors(block), [&](BasicBlock *from) {
          return from != last_->getParent() && found.contains(from);
        });
      }))
    throw InputError("an annotation must be an expression, and cannot jump out of itself");
  return found.takeVector();
}

std::vector<Instruction *> AnnotationCode::instructions() const {
  std::vector<Instruction *> all;
  for (BasicBlock *block : blocks())
    append_range(all, make_pointer_range(*block));
  return all;
}

std::vector<AllocaInst *> AnnotationCode::variables() const {
  SetVector<AllocaInst *, std::vector<AllocaInst *>> found;
  for (Instruction *instruction : instructions())
    for (Value *operand : instruction->operands())
      if (auto *variable = dyn_cast<AllocaInst>(operand->stripPointerCasts());
          variable != nullptr && variable->hasMetadata(variableMark))
        found.insert(variable);
  return found.takeVector();
}

void AnnotationCode::copyBefore(Instruction &place, ValueToValueMapTy &copies) const {
  SmallVector<BasicBlock *> made;
  for (BasicBlock *block : blocks()) {
    made.push_back(CloneBasicBlock(block, copies, "", place.getFunction()));
    copies[block] = made.back();
  }
  remapInstructionsInBlocks(made, copies);
  BasicBlock *before = place.getParent();
  BasicBlock *after = before->splitBasicBlock(&place);
  before->getTerminator()->setSuccessor(0, made.front());
  cast<BasicBlock>(copies[last_->getParent()])->getTerminator()->setSuccessor(0, after);
}

void AnnotationCode::erase() const {
  const std::vector<BasicBlock *> dead = blocks();
  entrance().setSuccessor(0, last_->getParent()->getSingleSuccessor());
  DeleteDeadBlocks(dead);
}

} // namespace lockstep::frontend

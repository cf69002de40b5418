#include "frontend/normalise/evaluator.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace lockstep::frontend {
using namespace llvm;

Constant *Evaluator::operator()(Value *value, unsigned depth) {
  constexpr unsigned maxDepth = 32;
  if (auto *constant = dyn_cast<ConstantInt>(value))
    return constant;
  if (const auto found = known_.find(value); found != known_.end())
    return found->second;
  if (depth < maxDepth && value->getType()->isPointerTy() && isa<Instruction>(value)) {
    APInt offset(64, 0);
    Value *base = value->stripAndAccumulateConstantOffsets(
        cast<Instruction>(value)->getDataLayout(), offset, true);
    const Constant *start = base == value ? nullptr : (*this)(base, depth + 1);
    return start ? ConstantInt::get(value->getContext(), start->getUniqueInteger() + offset)
                 : nullptr;
  }
  if (depth == maxDepth || isa<PtrToIntInst>(value) ||
      !isa<BinaryOperator, ICmpInst, CastInst, SelectInst>(value))
    return nullptr;
  auto *instruction = cast<Instruction>(value);
  SmallVector<Constant *> operands;
  for (Value *operand : instruction->operands())
    if (operands.emplace_back((*this)(operand, depth + 1)) == nullptr)
      return known_[value] = nullptr;
  return known_[value] = dyn_cast_or_null<ConstantInt>(
             ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout()));
}

} // namespace lockstep::frontend

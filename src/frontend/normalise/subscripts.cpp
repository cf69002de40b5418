#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/IR/IntrinsicInst.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr StringLiteral subscriptMark = "lockstep.subscript";

using Subscripts = SmallVector<GEPOperator *>;

Value *withoutCasts(Value *pointer) {
  while (auto *cast = dyn_cast<AddrSpaceCastOperator>(pointer))
    pointer = cast->getPointerOperand();
  return pointer;
}

/// Whether the step is a subscript of an array of fixed length, and not plainly within it.
bool needsCheck(GEPOperator &step) {
  const auto *array = dyn_cast<ArrayType>(step.getSourceElementType());
  if (array == nullptr || step.getNumIndices() != 2)
    return false;
  const std::uint64_t length = array->getNumElements();
  const auto *owner = dyn_cast<GEPOperator>(withoutCasts(step.getPointerOperand()));
  const auto *record = owner ? dyn_cast<StructType>(owner->getSourceElementType()) : nullptr;
  const bool isOpenEnded =
      length == 0 || (length == 1 && record != nullptr && record->elements().back() == array);
  const auto *constant = dyn_cast<ConstantInt>(step.getOperand(2));
  return !isOpenEnded && (constant == nullptr || constant->getValue().uge(length));
}

/// Walks back through the subscripts and members that name an element which holds the bytes at the
/// pointer. Pointer arithmetic that leaves the element, and wider accesses through a cast, are
/// bound by the object alone.
Subscripts subscriptsOf(const DataLayout &layout, Value *pointer, std::uint64_t bytes) {
  Subscripts found;
  APInt offset(64, 0);
  while (auto *step = dyn_cast<GEPOperator>(withoutCasts(pointer))) {
    pointer = step->getPointerOperand();
    if (step->getNumIndices() < 2) {
      if (!step->accumulateConstantOffset(layout, offset))
        break;
      continue;
    }
    const auto *first = dyn_cast<ConstantInt>(step->getOperand(1));
    if (first == nullptr || !first->isZero() || offset.isNegative() ||
        layout.getTypeAllocSize(step->getResultElementType()) < offset.getZExtValue() + bytes)
      break;
    offset = 0;
    if (needsCheck(*step))
      found.insert(found.begin(), step);
  }
  return found;
}

/// Nothing for an instruction that is no access.
Subscripts subscriptsOf(Instruction &access) {
  const DataLayout &layout = access.getDataLayout();
  const auto at = [&](Value *pointer, Type *type) {
    return subscriptsOf(layout, pointer, layout.getTypeStoreSize(type));
  };
  if (access.hasMetadata(ghostMark))
    return {};
  if (Value *pointer = getLoadStorePointerOperand(&access))
    return at(pointer, getLoadStoreType(&access));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access) || immediateOf(&access, ir::Op::Store))
    return at(access.getOperand(0), access.getOperand(1)->getType());
  if (immediateOf(&access, ir::Op::Atomic) || immediateOf(&access, ir::Op::Load))
    return at(access.getOperand(0), access.getType());
  Subscripts found;
  if (auto *transfer = dyn_cast<MemIntrinsic>(&access))
    if (const auto *bytes = dyn_cast<ConstantInt>(transfer->getLength());
        bytes != nullptr && !bytes->isZero()) {
      if (const auto *copy = dyn_cast<MemTransferInst>(transfer))
        found = subscriptsOf(layout, copy->getRawSource(), bytes->getZExtValue());
      found.append(subscriptsOf(layout, transfer->getRawDest(), bytes->getZExtValue()));
    }
  return found;
}

void check(Instruction &access, const GEPOperator &subscript) {
  Emitter emit(&access);
  emit.statement(ir::Op::CheckIndex,
                 {emit.CreateSExtOrTrunc(subscript.getOperand(2), emit.getInt64Ty())},
                 subscript.getSourceElementType()->getArrayNumElements());
}

bool isMarked(const GEPOperator *subscript) {
  const auto *instruction = dyn_cast<Instruction>(subscript);
  return instruction != nullptr && instruction->hasMetadata(subscriptMark);
}

bool passesOnAddress(const Use &use) {
  const User *user = use.getUser();
  return use->getType()->isPointerTy() &&
         (isa<StoreInst>(user) ? use.getOperandNo() != StoreInst::getPointerOperandIndex()
                               : isa<CallInst, ReturnInst>(user) && !isa<MemIntrinsic>(user));
}

/// A constant can bear no mark, so the steps to the address become instructions.
void markSubscripts(Use &address) {
  const DataLayout &layout = cast<Instruction>(address.getUser())->getDataLayout();
  if (subscriptsOf(layout, address, 0).empty())
    return;
  for (Use *use = &address; isa<GEPOperator, AddrSpaceCastOperator>(use->get());
       use = &cast<Instruction>(use->get())->getOperandUse(0))
    if (const auto *constant = dyn_cast<ConstantExpr>(use->get()))
      use->set(Emitter(cast<Instruction>(use->getUser())).Insert(constant->getAsInstruction()));
  for (GEPOperator *subscript : subscriptsOf(layout, address, 0))
    cast<Instruction>(subscript)->setMetadata(subscriptMark,
                                              MDNode::get(address->getContext(), {}));
}

} // namespace

void checkDirectSubscripts(Function &function) {
  for (Instruction *instruction : allOf<Instruction>(function)) {
    for (const GEPOperator *subscript : subscriptsOf(*instruction))
      check(*instruction, *subscript);
    for (Use &operand : instruction->operands())
      if (passesOnAddress(operand) && !instruction->hasMetadata(ghostMark))
        markSubscripts(operand);
  }
}

void checkMarkedSubscripts(Function &function) {
  for (BasicBlock &block : function) {
    SmallPtrSet<const GEPOperator *, 8> checked;
    for (Instruction &access : block)
      for (const GEPOperator *subscript : subscriptsOf(access))
        if (isMarked(subscript) && checked.insert(subscript).second)
          check(access, *subscript);
  }
}

bool hasMarkedSubscript(Instruction &access) { return any_of(subscriptsOf(access), isMarked); }

} // namespace lockstep::frontend

#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr StringLiteral subscriptMark = "lockstep.subscript";
/// Past this many nested choices of an address, only the bounds of its object are checked.
constexpr unsigned maxChoices = 6;

/// The bytes that an access touches.
struct Span {
  Value *pointer;
  std::uint64_t bytes = 0;
  /// Of the whole access in the source, if this is a part of one.
  std::uint64_t width = 0;
  APInt offset{64, 0};
};

struct Check {
  Value *index;
  std::uint64_t length;
};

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

/// Walks back through the subscripts and members that name an element which holds the span.
/// Pointer arithmetic that leaves the element, and wider accesses through a cast, are bound by the
/// object alone. Leaves the span at where the walk ends.
SmallVector<GEPOperator *> walkBack(const DataLayout &layout, Span &span) {
  SmallVector<GEPOperator *> found;
  span.pointer = withoutCasts(span.pointer);
  while (auto *step = dyn_cast<GEPOperator>(span.pointer)) {
    if (step->getNumIndices() < 2) {
      if (!step->accumulateConstantOffset(layout, span.offset))
        break;
    } else {
      const auto *first = dyn_cast<ConstantInt>(step->getOperand(1));
      if (first == nullptr || !first->isZero() || span.offset.isNegative() ||
          layout.getTypeAllocSize(step->getResultElementType()) <
              std::max(span.width, span.offset.getZExtValue() + span.bytes))
        break;
      span.offset = 0;
      if (needsCheck(*step))
        found.insert(found.begin(), step);
    }
    span.pointer = withoutCasts(step->getPointerOperand());
  }
  return found;
}

SmallVector<GEPOperator *> subscriptsOf(const DataLayout &layout, Span span) {
  return walkBack(layout, span);
}

/// Nothing for an instruction that is no access.
SmallVector<Span, 2> spansOf(Instruction &access) {
  const auto at = [&](Value *pointer, Type *type) {
    const MDNode *whole = access.getMetadata(widthMark);
    return Span{pointer, access.getDataLayout().getTypeStoreSize(type),
                whole ? mdconst::extract<ConstantInt>(whole->getOperand(0))->getZExtValue() : 0};
  };
  if (access.hasMetadata(ghostMark))
    return {};
  if (Value *pointer = getLoadStorePointerOperand(&access))
    return {at(pointer, getLoadStoreType(&access))};
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(access) || immediateOf(&access, ir::Op::Store))
    return {at(access.getOperand(0), access.getOperand(1)->getType())};
  if (immediateOf(&access, ir::Op::Atomic) || immediateOf(&access, ir::Op::Load))
    return {at(access.getOperand(0), access.getType())};
  SmallVector<Span, 2> spans;
  if (const auto *transfer = dyn_cast<MemIntrinsic>(&access))
    if (const auto *bytes = dyn_cast<ConstantInt>(transfer->getLength());
        bytes != nullptr && !bytes->isZero()) {
      if (const auto *copy = dyn_cast<MemTransferInst>(transfer))
        spans.push_back({copy->getRawSource(), bytes->getZExtValue()});
      spans.push_back({transfer->getRawDest(), bytes->getZExtValue()});
    }
  return spans;
}

Check checkOf(const GEPOperator &subscript) {
  return {subscript.getOperand(2), subscript.getSourceElementType()->getArrayNumElements()};
}

void emitCheck(Instruction &access, Check check) {
  Emitter emit(&access);
  emit.statement(ir::Op::CheckIndex, {emit.CreateSExtOrTrunc(check.index, emit.getInt64Ty())},
                 check.length);
}

bool isMarked(const GEPOperator *subscript) {
  const auto *instruction = dyn_cast<Instruction>(subscript);
  return instruction != nullptr && instruction->hasMetadata(subscriptMark);
}

bool passesOnAddress(const Use &use) {
  const User *user = use.getUser();
  if (!use->getType()->isPointerTy() || isa<MemIntrinsic>(user))
    return false;
  return isa<StoreInst>(user) ? use.getOperandNo() != StoreInst::getPointerOperandIndex()
                              : isa<CallInst, ReturnInst, PHINode, SelectInst>(user);
}

void markSubscripts(const DataLayout &layout, Use &address) {
  if (subscriptsOf(layout, {address}).empty())
    return;
  // A constant can bear no mark, so the steps to the address become instructions.
  for (Use *use = &address; isa<GEPOperator, AddrSpaceCastOperator>(use->get());
       use = &cast<Instruction>(use->get())->getOperandUse(0))
    if (const auto *constant = dyn_cast<ConstantExpr>(use->get())) {
      auto *user = cast<Instruction>(use->getUser());
      const auto *phi = dyn_cast<PHINode>(user);
      use->set(Emitter(phi ? phi->getIncomingBlock(*use)->getTerminator() : user)
                   .Insert(constant->getAsInstruction()));
    }
  for (GEPOperator *subscript : subscriptsOf(layout, {address}))
    cast<Instruction>(subscript)->setMetadata(subscriptMark,
                                              MDNode::get(address->getContext(), {}));
}

/// The index where the choice falls on that option, and zero elsewhere.
Value *indexIfChosen(const Use &option, Value *index) {
  auto *choice = cast<Instruction>(option.getUser());
  Emitter emit(choice);
  Value *zero = Constant::getNullValue(index->getType());
  if (auto *select = dyn_cast<SelectInst>(choice))
    return option.getOperandNo() == 1 ? emit.CreateSelect(select->getCondition(), index, zero)
                                      : emit.CreateSelect(select->getCondition(), zero, index);
  const auto *addresses = cast<PHINode>(choice);
  PHINode *indices = emit.CreatePHI(index->getType(), addresses->getNumIncomingValues());
  for (BasicBlock *from : addresses->blocks())
    indices->addIncoming(from == addresses->getIncomingBlock(option) ? index : zero, from);
  return indices;
}

/// Whether the value is one of its operands, and not a pointer that a loop moves.
bool isChoice(const Value *value, const DominatorTree &dominators) {
  const auto *phi = dyn_cast<PHINode>(value);
  return isa<SelectInst>(value) || (phi != nullptr && none_of(phi->blocks(), [&](BasicBlock *from) {
                                      return dominators.dominates(phi->getParent(), from);
                                    }));
}

SmallVector<Check> markedChecks(Span span, const DominatorTree &dominators, unsigned depth = 0) {
  const auto subscripts = walkBack(dominators.getRoot()->getDataLayout(), span);
  SmallVector<Check> checks;
  if (depth < maxChoices && isChoice(span.pointer, dominators))
    for (const Use &option : cast<Instruction>(span.pointer)->operands()) {
      if (!option->getType()->isPointerTy())
        continue;
      span.pointer = option;
      for (const Check check : markedChecks(span, dominators, depth + 1))
        checks.push_back({indexIfChosen(option, check.index), check.length});
    }
  for (const GEPOperator *subscript : make_filter_range(subscripts, isMarked))
    checks.push_back(checkOf(*subscript));
  return checks;
}

} // namespace

void checkDirectSubscripts(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  for (Instruction *instruction : allOf<Instruction>(function)) {
    for (const Span &span : spansOf(*instruction)) {
      for (const GEPOperator *subscript : subscriptsOf(layout, span))
        emitCheck(*instruction, checkOf(*subscript));
      Constant *width = Emitter(instruction).getInt64(span.bytes);
      instruction->setMetadata(widthMark,
                               MDNode::get(function.getContext(), ConstantAsMetadata::get(width)));
    }
    for (Use &operand : instruction->operands())
      if (passesOnAddress(operand) && !instruction->hasMetadata(ghostMark))
        markSubscripts(layout, operand);
  }
}

void checkMarkedSubscripts(Function &function) {
  const DominatorTree dominators(function);
  for (BasicBlock &block : function) {
    DenseSet<std::pair<Value *, std::uint64_t>> checked;
    for (Instruction &access : block)
      for (const Span &span : spansOf(access))
        for (const Check check : markedChecks(span, dominators))
          if (checked.insert({check.index, check.length}).second)
            emitCheck(access, check);
  }
}

bool hasMarkedSubscript(Instruction &access) {
  return any_of(spansOf(access), [&](const Span &span) {
    return any_of(subscriptsOf(access.getDataLayout(), span), isMarked);
  });
}

} // namespace lockstep::frontend

#include "frontend/normalise/annotation_code.h"
#include "frontend/normalise/annotation_effects.h"
#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"
#include "support/error.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr StringLiteral ensures = "__lockstep_ensures";
constexpr StringLiteral functionWide = "__lockstep_function_wide";

bool endsAnnotation(const Instruction &instruction) {
  return is_contained<StringRef>({"__lockstep_require", "__lockstep_assume", "__lockstep_assert",
                                  "__lockstep_length", "__lockstep_invariant",
                                  "__lockstep_barrier_invariant", ensures, functionWide},
                                 calleeName(instruction));
}

bool endsOldValue(const Instruction &instruction) {
  return calleeName(instruction).starts_with("__lockstep_old_");
}

/// Marks the code from `first` to the call that ends it, and gives that call, if there is one.
CallInst *markUntil(CallInst &first, bool (*isEnd)(const Instruction &)) {
  MDNode *mark = MDNode::get(first.getContext(), {});
  CallInst *last = nullptr;
  SmallPtrSet<const Instruction *, 32> seen;
  for (std::vector<Instruction *> work{&first}; !work.empty();) {
    Instruction *next = work.back();
    work.pop_back();
    if (isEnd(*next)) {
      last = cast<CallInst>(next);
      continue;
    }
    if (!seen.insert(next).second)
      continue;
    next->setMetadata(ghostMark, mark);
    if (!next->isTerminator())
      work.push_back(next->getNextNode());
    else
      for (BasicBlock *successor : successors(next))
        work.push_back(&successor->front());
  }
  return last;
}

AllocaInst *newVariable(Function &function, Type *type) {
  return Emitter(&function.getEntryBlock().front()).CreateAlloca(type);
}

/// Has each `__old_*` evaluated where the postcondition is written, the inner ones first.
void saveOldValues(const AnnotationCode &code) {
  std::vector<Instruction *> starts = code.instructions();
  std::erase_if(starts,
                [](const Instruction *step) { return calleeName(*step) != "__lockstep_at_entry"; });
  for (Instruction *start : reverse(starts)) {
    auto &first = cast<CallInst>(*start);
    const AnnotationCode old(first, *markUntil(first, endsOldValue));
    Type *type = old.last().getType();
    AllocaInst *saved = newVariable(*first.getFunction(), type);
    ValueToValueMapTy copies;
    old.copyBefore(code.entrance(), copies);
    auto *lastCopy = cast<CallInst>(copies[&old.last()]);
    Emitter(&code.entrance()).CreateStore(lastCopy->getArgOperand(0), saved);
    lastCopy->eraseFromParent();
    Emitter after(&old.last().getParent()->getSingleSuccessor()->front());
    old.last().replaceAllUsesWith(after.CreateLoad(type, saved));
    old.erase();
  }
}

void giveReturnedValue(CallInst &site, const ReturnInst &exit) {
  Value *value = exit.getReturnValue();
  Type *wanted = site.getType();
  Emitter emit(&site);
  if (value != nullptr && value->getType()->isIntegerTy(64) && wanted->isIntegerTy(32))
    throw InputError(placeOf(site) + "the function returns 64 bits, which __return_val_int would "
                                     "cut short; use __return_val_long");
  if (value != nullptr && value->getType()->isIntegerTy() && wanted->isIntegerTy())
    value =
        wanted->isIntegerTy(1)
            ? emit.CreateIsNotNull(value)
            : emit.CreateIntCast(value, wanted,
                                 !exit.getFunction()->hasRetAttribute(Attribute::AttrKind::ZExt));
  else if (value != nullptr && value->getType()->isPointerTy() && wanted->isPointerTy())
    value = emit.reinterpret(value, wanted);
  if (value == nullptr || value->getType() != wanted)
    throw InputError(placeOf(site) + "the function does not return the type that this "
                                     "postcondition asks for with __return_val");
  replaceAndErase(site, value);
}

/// The parameters and scalar variables that the code names, with their types.
SmallVector<std::pair<Value *, Type *>> variablesToSave(const AnnotationCode &code,
                                                        Function &function) {
  SmallVector<std::pair<Value *, Type *>> found;
  for (AllocaInst *variable : code.variables())
    if (!variable->hasMetadata(scratchMark) &&
        (!variable->getAllocatedType()->isAggregateType() ||
         cast<DILocalVariable>(variable->getMetadata(variableMark))->isParameter()))
      found.emplace_back(variable, variable->getAllocatedType());
  for (Argument &parameter : function.args())
    if (parameter.hasByValAttr() && any_of(code.instructions(), [&](const Instruction *step) {
          return any_of(step->operands(), [&](const Use &operand) {
            return operand->stripPointerCasts() == &parameter;
          });
        }))
      found.emplace_back(&parameter, parameter.getParamByValType());
  return found;
}

/// Parameters and scalar variables keep the values that they have where the postcondition is
/// written, so that a parameter means what the caller passed.
void moveToReturns(const AnnotationCode &code, Function &function) {
  saveOldValues(code);
  Emitter here(&code.entrance());
  AllocaInst *isStated = newVariable(function, here.getInt8Ty());
  // What follows the variable may be an annotation, of which this store is no part.
  Emitter(isStated->getNextNode())
      .CreateStore(here.getInt8(0), isStated)
      ->setMetadata(ghostMark, nullptr);
  here.CreateStore(here.getInt8(1), isStated);
  SmallVector<std::pair<Value *, AllocaInst *>> saved;
  for (const auto &[variable, type] : variablesToSave(code, function)) {
    AllocaInst *copy = saved.emplace_back(variable, newVariable(function, type)).second;
    if (type->isAggregateType())
      here.CreateMemCpy(copy, copy->getAlign(), variable,
                        variable->getPointerAlignment(here.layout()),
                        here.layout().getTypeAllocSize(type));
    else
      here.CreateStore(here.CreateLoad(type, variable), copy);
  }
  for (Instruction *step : code.instructions())
    for (Use &operand : step->operands())
      for (const auto &[variable, copy] : saved)
        if (operand == variable ||
            (isa<AddrSpaceCastInst>(operand) && operand->stripPointerCasts() == variable))
          operand = Emitter(step).reinterpret(copy, operand->getType());

  for (ReturnInst *exit : allOf<ReturnInst>(function)) {
    Emitter emit(exit);
    Value *applies = emit.CreateIsNotNull(emit.CreateLoad(emit.getInt8Ty(), isStated));
    ValueToValueMapTy copies;
    code.copyBefore(*SplitBlockAndInsertIfThen(applies, exit, false), copies);
    for (Instruction *step : code.instructions())
      if (calleeName(*step).starts_with("__return_val_"))
        giveReturnedValue(*cast<CallInst>(copies[step]), *exit);
  }
  code.erase();
}

/// Whether all that sets the variable comes before the loop.
bool isSettledBefore(const Value &variable, const Loop &loop, const DominatorTree &dominators) {
  return all_of(variable.users(), [&](const User *user) {
    const auto *step = cast<Instruction>(user);
    if (isa<LoadInst>(step) || step->hasMetadata(ghostMark))
      return true;
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(step))
      return isSettledBefore(*step, loop, dominators);
    return dominators.properlyDominates(step->getParent(), loop.getHeader());
  });
}

/// One that names a variable which some loop cannot yet know stays where it is written.
void moveToLoopHeads(const std::vector<AnnotationCode> &invariants, Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loopInfo(dominators);
  const auto loops = loopInfo.getLoopsInPreorder();
  std::vector<Instruction *> heads;
  for (const Loop *loop : loops)
    heads.push_back(&*loop->getHeader()->getFirstNonPHIIt());
  std::vector<AnnotationCode> movable;
  for (const AnnotationCode &code : invariants)
    if (all_of(code.variables(), [&](const AllocaInst *variable) {
          return all_of(loops, [&](const Loop *loop) {
            return isSettledBefore(*variable, *loop, dominators);
          });
        }))
      movable.push_back(code);
  for (const AnnotationCode &code : movable) {
    for (Instruction *head : heads) {
      ValueToValueMapTy copies;
      code.copyBefore(*head, copies);
    }
    code.erase();
  }
}

} // namespace

void placeAnnotations(Function &function) {
  std::vector<AnnotationCode> postconditions;
  std::vector<AnnotationCode> invariants;
  for (CallInst *first : allOf<CallInst>(function)) {
    if (calleeName(*first) != "__lockstep_ghost")
      continue;
    CallInst *last = markUntil(*first, endsAnnotation);
    if (last != nullptr && calleeName(*last) == ensures)
      postconditions.emplace_back(*first, *last);
    else if (last != nullptr && calleeName(*last) == functionWide)
      invariants.emplace_back(*first, *last);
  }
  markScratchVariables(function);
  if (!invariants.empty())
    moveToLoopHeads(invariants, function);
  for (const AnnotationCode &code : postconditions)
    moveToReturns(code, function);
}

} // namespace lockstep::frontend

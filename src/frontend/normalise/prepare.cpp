#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Whether the code at a declaration goes on to set the whole variable.
bool isInitialised(const AllocaInst &variable, const Instruction &declaration) {
  for (const Instruction *next = &declaration; next != nullptr; next = next->getNextNode())
    if (is_contained(next->operands(), &variable)) {
      const auto *store = dyn_cast<StoreInst>(next);
      return isa<MemIntrinsic>(next) ||
             (store != nullptr && store->getPointerOperand() == &variable &&
              store->getValueOperand()->getType() == variable.getAllocatedType());
    }
  return false;
}

/// All variables are made once, at the start. Without this, one that is declared in a loop would
/// keep its value from the iteration before.
void forgetValue(AllocaInst &variable, Instruction &declaration) {
  Emitter emit(&declaration);
  Type *type = variable.getAllocatedType();
  if (type->isIntOrPtrTy() || type->isFloatingPointTy())
    emit.CreateStore(emit.primitive(ir::Op::Undefined, type), &variable);
  else
    emit.CreateMemSet(&variable, emit.primitive(ir::Op::Undefined, emit.getInt8Ty()),
                      emit.layout().getTypeAllocSize(type), variable.getAlign());
}

/// Those that one thread may run more than once: in one call, or with `overCalls` in all of them.
SmallPtrSet<const BasicBlock *, 16> repeatedBlocks(const Function &function, bool overCalls) {
  const bool isKernel =
      function.hasKernelCallingConv() || function.getName().starts_with("__clang_ocl_kern_imp_");
  SmallPtrSet<const BasicBlock *, 16> blocks;
  for (auto part = scc_begin(&function); !part.isAtEnd(); ++part)
    if ((overCalls && !isKernel) || part.hasCycle())
      blocks.insert_range(*part);
  return blocks;
}

/// A proof forgets only scalars and vectors, which costs it no accesses.
void nameVariables(Function &function, bool isForRun) {
  const auto repeated = repeatedBlocks(function, isForRun);
  for (Instruction *instruction : allOf<Instruction>(function)) {
    SmallVector<AllocaInst *> declared;
    for (const DbgVariableRecord &record : filterDbgVars(instruction->getDbgRecordRange()))
      if (auto *variable = dyn_cast_or_null<AllocaInst>(record.getVariableLocationOp(0))) {
        variable->setMetadata(variableMark, record.getVariable());
        if (repeated.contains(instruction->getParent()) && !record.getVariable()->isParameter() &&
            (isForRun || variable->getAllocatedType()->isSingleValueType()) &&
            variable->isStaticAlloca() && !isInitialised(*variable, *instruction))
          declared.push_back(variable);
      }
    instruction->dropDbgRecords();
    for (AllocaInst *variable : declared)
      forgetValue(*variable, *instruction);
  }
}

void lowerSwitch(SwitchInst &choice) {
  // The switch that Clang puts after a destructor has a default that cannot be taken.
  if (const Instruction &first = choice.getDefaultDest()->front();
      isa<UnreachableInst>(first) && !first.getDebugLoc() && choice.getNumCases() > 0)
    choice.setDefaultDest(choice.case_begin()->getCaseSuccessor());
  MapVector<BasicBlock *, Value *> conditions;
  Emitter emit(&choice);
  for (const auto &option : choice.cases()) {
    if (option.getCaseSuccessor() == choice.getDefaultDest())
      continue;
    Value *matches = emit.CreateICmpEQ(choice.getCondition(), option.getCaseValue());
    Value *&condition = conditions[option.getCaseSuccessor()];
    condition = condition == nullptr ? matches : emit.CreateOr(condition, matches);
  }
  BasicBlock *origin = choice.getParent();
  const auto arriveFromHere = [&](BasicBlock *target) {
    for (PHINode &phi : target->phis()) {
      Value *value = phi.getIncomingValueForBlock(origin);
      phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == origin; },
                                false);
      phi.addIncoming(value, emit.GetInsertBlock());
    }
  };
  for (const auto &[target, condition] : conditions) {
    BasicBlock *next = BasicBlock::Create(emit.getContext(), "", origin->getParent());
    emit.CreateCondBr(condition, target, next);
    arriveFromHere(target);
    emit.SetInsertPoint(next);
  }
  emit.CreateBr(choice.getDefaultDest());
  arriveFromHere(choice.getDefaultDest());
  choice.eraseFromParent();
}

void checkLane(Instruction &access) {
  Emitter emit(&access);
  Value *lane = access.getOperand(access.getNumOperands() - 1);
  const unsigned lanes = cast<FixedVectorType>(access.getOperand(0)->getType())->getNumElements();
  if (const auto *constant = dyn_cast<ConstantInt>(lane);
      !constant || constant->getValue().uge(lanes))
    emit.statement(ir::Op::CheckIndex, {emit.CreateSExtOrTrunc(lane, emit.getInt64Ty())}, lanes);
}

void recordAccesses(Function &function) {
  for (Instruction *access : allOf<Instruction>(function)) {
    if (access->hasMetadata(ghostMark))
      continue;
    if (const Value *pointer = getLoadStorePointerOperand(access))
      access->setDebugLoc(arrayLocation(*access, pointer));
    else if (isa<ExtractElementInst, InsertElementInst>(access))
      checkLane(*access);
  }
  checkDirectSubscripts(function);
}

/// CUDA's atomic functions are relaxed, whatever order Clang gives the built-ins behind them.
void relaxCudaAtomics(Function &function) {
  const DISubprogram *source = function.getSubprogram();
  if (source == nullptr || !source->getFilename().ends_with("__clang_cuda_device_functions.h"))
    return;
  for (AtomicRMWInst *atomic : allOf<AtomicRMWInst>(function))
    atomic->setOrdering(AtomicOrdering::Monotonic);
  for (AtomicCmpXchgInst *atomic : allOf<AtomicCmpXchgInst>(function)) {
    atomic->setSuccessOrdering(AtomicOrdering::Monotonic);
    atomic->setFailureOrdering(AtomicOrdering::Monotonic);
  }
}

/// Where the hardware cannot add halves atomically, the library reads one and then swaps it.
void mendHalfAtomics(Function &function) {
  const DISubprogram *source = function.getSubprogram();
  if (source == nullptr || source->getName() != "atomicAdd" ||
      !(source->getFilename().ends_with("cuda_bf16.hpp") ||
        source->getFilename().ends_with("cuda_fp16.hpp")))
    return;
  for (LoadInst *load : allOf<LoadInst>(function))
    if (load->getPointerOperand() == function.getArg(function.hasStructRetAttr() ? 1 : 0))
      load->setAtomic(AtomicOrdering::Monotonic);
}

} // namespace

void prepare(Function &function, bool isForRun) {
  constexpr StringLiteral done = "lockstep-prepared";
  if (function.hasFnAttribute(done))
    return;
  function.addFnAttr(done);
  nameVariables(function, isForRun);
  placeAnnotations(function);
  keepWaitsInLoops(function);
  for (SwitchInst *choice : allOf<SwitchInst>(function))
    lowerSwitch(*choice);
  relaxCudaAtomics(function);
  recordAccesses(function);
  splitAccesses(function, isForRun);
  simplify(function);
  mendHalfAtomics(function);
}

} // namespace lockstep::frontend

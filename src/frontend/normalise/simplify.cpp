#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

bool overflows(const BinaryOperator &operation, const APInt &a, const APInt &b) {
  bool overflow = false;
  if (!isa<OverflowingBinaryOperator>(operation) || !operation.hasNoSignedWrap())
    return false;
  switch (operation.getOpcode()) {
  case Instruction::Add: std::ignore = a.sadd_ov(b, overflow); break;
  case Instruction::Sub: std::ignore = a.ssub_ov(b, overflow); break;
  case Instruction::Mul: std::ignore = a.smul_ov(b, overflow); break;
  default: break;
  }
  return overflow;
}

/// Integer operations on constants, where the result is defined.
Value *foldIntegers(Instruction &instruction) {
  if (!isa<BinaryOperator, ICmpInst, CastInst>(instruction) ||
      !instruction.getType()->isIntegerTy() ||
      !all_of(instruction.operands(), IsaPred<ConstantInt>))
    return nullptr;
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction);
      operation != nullptr &&
      overflows(*operation, cast<ConstantInt>(operation->getOperand(0))->getValue(),
                cast<ConstantInt>(operation->getOperand(1))->getValue()))
    return nullptr;
  return dyn_cast_or_null<ConstantInt>(
      ConstantFoldInstruction(&instruction, instruction.getDataLayout()));
}

bool isNull(const Value *value) {
  const auto *constant = dyn_cast<Constant>(value->stripPointerCasts());
  return constant != nullptr && constant->isNullValue();
}

/// Two places in one private variable.
Value *foldPlaces(const ICmpInst &comparison) {
  const DataLayout &layout = comparison.getDataLayout();
  APInt a(64, 0);
  APInt b(64, 0);
  const Value *base = comparison.getOperand(0)->stripAndAccumulateConstantOffsets(layout, a, true);
  if (!isa<AllocaInst>(base) ||
      base != comparison.getOperand(1)->stripAndAccumulateConstantOffsets(layout, b, true))
    return nullptr;
  return ConstantInt::getBool(comparison.getContext(),
                              ICmpInst::compare(a, b, comparison.getSignedPredicate()));
}

Value *foldComparison(ICmpInst &comparison) {
  if (comparison.getOperand(0)->getType()->isPointerTy())
    if (Value *known = foldPlaces(comparison))
      return known;
  if (!comparison.isEquality() || comparison.getType()->isVectorTy())
    return nullptr;
  const bool isEqual = comparison.getPredicate() == ICmpInst::ICMP_EQ;
  Value *a = comparison.getOperand(0);
  Value *b = comparison.getOperand(1);
  const auto *number = dyn_cast<ConstantExpr>(a);
  const bool isNumber = isa<ConstantPointerNull>(a) ||
                        (number != nullptr && number->getOpcode() == Instruction::IntToPtr &&
                         isa<ConstantInt>(number->getOperand(0)));
  if ((isa<Function>(a) || isNumber) && isa<Function>(b))
    return ConstantInt::getBool(comparison.getContext(), (a == b) == isEqual);
  if (!isNull(b))
    return nullptr;
  if (isNull(a))
    return ConstantInt::getBool(comparison.getContext(), isEqual);
  if (isa<AllocaInst>(a->stripPointerCasts()))
    return ConstantInt::getBool(comparison.getContext(), !isEqual);
  if (const auto *widened = dyn_cast<ZExtInst>(a);
      widened != nullptr && !isEqual && widened->getSrcTy()->isIntegerTy(1))
    return widened->getOperand(0);
  return nullptr;
}

/// A cast that undoes the one before it.
Value *foldRoundTrip(const CastInst &outer) {
  const auto *inner = dyn_cast<CastInst>(outer.getOperand(0));
  if (inner == nullptr || inner->getSrcTy() != outer.getDestTy())
    return nullptr;
  const bool isLossless = isa<ZExtInst, SExtInst, BitCastInst, AddrSpaceCastInst>(inner) ||
                          (isa<PtrToIntInst>(inner) && inner->getDestTy()->isIntegerTy(64)) ||
                          (isa<IntToPtrInst>(inner) && inner->getSrcTy()->isIntegerTy(64));
  return isLossless && !isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(outer)
             ? inner->getOperand(0)
             : nullptr;
}

Value *foldPhi(PHINode &phi) {
  Value *only = nullptr;
  for (Value *incoming : phi.incoming_values()) {
    if (incoming == &phi)
      continue;
    if (only != nullptr && incoming != only)
      return nullptr;
    only = incoming;
  }
  return only;
}

/// No kernel can write such memory, so the load races with nothing.
Value *foldLoad(LoadInst &load) {
  const DataLayout &layout = load.getDataLayout();
  APInt offset(64, 0);
  auto *variable = dyn_cast<GlobalVariable>(
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (variable == nullptr || !hasFixedContents(*variable) || offset.isNegative() ||
      hasMarkedSubscript(load) ||
      offset.getZExtValue() + layout.getTypeStoreSize(load.getType()) >
          layout.getTypeAllocSize(variable->getValueType()))
    return nullptr;
  return ConstantFoldLoadFromConst(variable->getInitializer(), load.getType(), offset, layout);
}

Value *fold(Instruction &instruction) {
  if (Value *constant = foldIntegers(instruction))
    return constant;
  if (Value *field = foldBitFields(instruction))
    return field;
  if (auto *comparison = dyn_cast<ICmpInst>(&instruction))
    return foldComparison(*comparison);
  if (const auto *conversion = dyn_cast<CastInst>(&instruction))
    return foldRoundTrip(*conversion);
  if (auto *phi = dyn_cast<PHINode>(&instruction))
    return foldPhi(*phi);
  if (auto *load = dyn_cast<LoadInst>(&instruction))
    return foldLoad(*load);
  if (auto *select = dyn_cast<SelectInst>(&instruction))
    if (const auto *condition = dyn_cast<ConstantInt>(select->getCondition()))
      return condition->isOne() ? select->getTrueValue() : select->getFalseValue();
  if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    return FindInsertedValue(extract->getAggregateOperand(), extract->getIndices());
  if (auto *extract = dyn_cast<ExtractElementInst>(&instruction))
    if (const auto *index = dyn_cast<ConstantInt>(extract->getIndexOperand());
        index != nullptr &&
        index->getValue().ult(extract->getVectorOperandType()->getElementCount().getFixedValue()))
      if (const auto [source, lane] = traceLane(extract->getVectorOperand(), index->getZExtValue());
          !lane)
        return source;
  return nullptr;
}

/// Unused loads still race and unused arithmetic still overflows, so those stay.
bool isNeedless(const Instruction &instruction) {
  if (!instruction.use_empty())
    return false;
  if (const auto length = immediateOf(&instruction, ir::Op::CheckIndex)) {
    const auto *index = dyn_cast<ConstantInt>(instruction.getOperand(0));
    return instruction.hasMetadata(ghostMark) ||
           (index != nullptr && index->getValue().ult(*length));
  }
  if (const auto *operation = dyn_cast<BinaryOperator>(&instruction))
    return !operation->isIntDivRem() &&
           !(isa<OverflowingBinaryOperator>(operation) && operation->hasNoSignedWrap());
  return isa<GetElementPtrInst, CastInst, CmpInst, PHINode, SelectInst, ExtractValueInst,
             InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
             instruction) ||
         immediateOf(&instruction, ir::Op::Undefined);
}

/// Whether the arms of a branch are empty, and meet with the same values.
bool isIdle(BranchInst &branch) {
  const auto lastOn = [&](BasicBlock *arm) {
    const bool isEmpty = arm->front().isTerminator() && arm->getSinglePredecessor() != nullptr &&
                         arm->getSingleSuccessor() != nullptr;
    return isEmpty ? std::pair{arm, arm->getSingleSuccessor()} : std::pair{branch.getParent(), arm};
  };
  const auto [first, join] = lastOn(branch.getSuccessor(0));
  const auto [second, otherJoin] = lastOn(branch.getSuccessor(1));
  return join == otherJoin && all_of(join->phis(), [&](const PHINode &phi) {
           return phi.getIncomingValueForBlock(first) == phi.getIncomingValueForBlock(second);
         });
}

bool foldBranch(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (branch == nullptr || branch->isUnconditional())
    return false;
  const auto *condition = dyn_cast<ConstantInt>(branch->getCondition());
  if (condition == nullptr && !isIdle(*branch))
    return false;
  const unsigned taken = condition != nullptr && condition->isZero() ? 1 : 0;
  branch->getSuccessor(1 - taken)->removePredecessor(&block, true);
  Emitter(branch).CreateBr(branch->getSuccessor(taken));
  branch->eraseFromParent();
  return true;
}

bool foldOnce(Function &function) {
  bool changed = EliminateUnreachableBlocks(function, nullptr, true);
  for (BasicBlock &block : make_early_inc_range(function))
    changed |= MergeBlockIntoPredecessor(&block);
  for (Instruction *instruction : allOf<Instruction>(function))
    if (Value *value = fold(*instruction)) {
      replaceAndErase(*instruction, value);
      changed = true;
    }
  for (BasicBlock &block : reverse(function)) {
    changed |= foldBranch(block);
    for (Instruction &instruction : make_early_inc_range(reverse(block)))
      if (isNeedless(instruction)) {
        instruction.eraseFromParent();
        changed = true;
      }
  }
  return changed;
}

/// Whether the variable, or each element of it, is declared with the qualifier.
bool isQualified(const GlobalVariable &variable, dwarf::Tag qualifier) {
  SmallVector<DIGlobalVariableExpression *> described;
  variable.getDebugInfo(described);
  const DIType *type = described.empty() ? nullptr : described.front()->getVariable()->getType();
  while (type != nullptr && type->getTag() != qualifier &&
         is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_array_type, dwarf::DW_TAG_const_type,
                       dwarf::DW_TAG_volatile_type},
                      type->getTag()))
    type = isa<DIDerivedType>(type) ? cast<DIDerivedType>(type)->getBaseType()
                                    : cast<DICompositeType>(type)->getBaseType();
  return type != nullptr && type->getTag() == qualifier;
}

} // namespace

bool hasFixedContents(const GlobalVariable &variable) {
  if (!variable.hasInitializer() || !variable.isConstant())
    return false;
  // Only CUDA lets the host write a variable.
  if (!variable.getParent()->getTargetTriple().isNVPTX())
    return true;
  // Clang marks every `__constant__` variable as constant, though the host may write it.
  return !isQualified(variable, dwarf::DW_TAG_volatile_type) &&
         (!variable.isExternallyInitialized() || isQualified(variable, dwarf::DW_TAG_const_type));
}

void simplify(Function &function) {
  do {
    while (foldOnce(function)) {
    }
  } while (promoteVariables(function));
}

} // namespace lockstep::frontend

#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// What is left of an address below this is a misalignment, and leads to no object.
constexpr std::uint64_t largestAlignment = 4096;
constexpr unsigned sharedAddressBits = 32;

bool isSmall(const Value *value) {
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant != nullptr && constant->getValue().ule(largestAlignment);
}

/// Has every conversion between pointers and integers made by an instruction.
void expandConstantAddresses(Instruction &user) {
  for (Use &operand : user.operands()) {
    const auto *constant = dyn_cast<ConstantExpr>(operand.get());
    if (constant == nullptr || !constant->getType()->isIntegerTy())
      continue;
    const auto *phi = dyn_cast<PHINode>(&user);
    Instruction *made = Emitter(phi ? phi->getIncomingBlock(operand)->getTerminator() : &user)
                            .Insert(constant->getAsInstruction());
    operand.set(made);
    expandConstantAddresses(*made);
  }
}

/// The integers that are computed from an address.
DenseSet<const Value *> findAddresses(Function &function) {
  DenseSet<const Value *> found;
  SmallVector<const Value *> work;
  append_range(work, allOf<PtrToIntInst>(function));
  while (!work.empty()) {
    const Value *value = work.pop_back_val();
    if (!found.insert(value).second)
      continue;
    for (const User *user : value->users()) {
      const unsigned opcode = cast<Instruction>(user)->getOpcode();
      const bool isMisalignment = (opcode == Instruction::And || opcode == Instruction::URem) &&
                                  isSmall(user->getOperand(1));
      if (isa<BinaryOperator, CastInst, PHINode, SelectInst>(user) &&
          user->getType()->isIntegerTy() && !isMisalignment)
        work.push_back(user);
    }
  }
  return found;
}

/// An integer as the address of a pointer plus a distance, in the width that addresses have.
struct Anchored {
  Value *pointer = nullptr;
  Value *distance = nullptr;
};

class Tracer {
public:
  Tracer(const DenseSet<const Value *> &addresses, IntegerType *type)
      : addresses_(addresses), type_(type), pointerType_(PointerType::get(type->getContext(), 0)) {}

  /// Whether each step to the value starts from one address, and keeps all its bits.
  [[nodiscard]] bool hasAnchor(Value *value) const {
    return isAddress(value) && all_of(stepsTo(value), [&](const Instruction *step) {
             if (step->getType()->getScalarSizeInBits() < type_->getBitWidth())
               return false;
             if (isa<BinaryOperator>(step))
               return !isAddress(step->getOperand(1)) ||
                      (step->isCommutative() && !isAddress(step->getOperand(0)));
             return isa<CastInst>(step) || all_of(step->operands(), [&](const Value *option) {
                      return isAddress(option) || isUnset(option) ||
                             option->getType()->isIntegerTy(1);
                    });
           });
  }

  Anchored trace(Value *value) {
    if (!isAddress(value))
      return {Constant::getNullValue(pointerType_), zero()};
    if (const auto known = traced_.find(value); known != traced_.end())
      return known->second;
    const Anchored made = make(*cast<Instruction>(value));
    return traced_[value] = made;
  }

private:
  static bool isUnset(const Value *value) {
    return immediateOf(value, ir::Op::Undefined) ||
           (isa<Constant>(value) && cast<Constant>(value)->isNullValue());
  }
  [[nodiscard]] bool isAddress(const Value *value) const { return addresses_.contains(value); }
  [[nodiscard]] Constant *zero() const { return ConstantInt::get(type_, 0); }

  /// The addresses from which one is computed, itself included.
  [[nodiscard]] SmallSetVector<Instruction *, 16> stepsTo(Value *address) const {
    SmallSetVector<Instruction *, 16> steps;
    steps.insert(cast<Instruction>(address));
    for (std::size_t i = 0; i < steps.size(); ++i)
      for (Value *operand : steps[i]->operands())
        if (isAddress(operand))
          steps.insert(cast<Instruction>(operand));
    return steps;
  }

  Anchored make(Instruction &step) {
    Emitter emit(&step);
    if (isa<PtrToIntInst>(step))
      return {emit.reinterpret(step.getOperand(0), pointerType_), zero()};
    if (isa<CastInst>(step))
      return trace(step.getOperand(0));
    if (isa<SelectInst>(step)) {
      const Anchored a = trace(step.getOperand(1));
      const Anchored b = trace(step.getOperand(2));
      Value *pointer = a.pointer == b.pointer
                           ? a.pointer
                           : emit.CreateSelect(step.getOperand(0), a.pointer, b.pointer);
      return {pointer, emit.CreateSelect(step.getOperand(0), a.distance, b.distance)};
    }
    auto *phi = dyn_cast<PHINode>(&step);
    if (phi == nullptr)
      return compute(cast<BinaryOperator>(step));
    PHINode *pointers = emit.CreatePHI(pointerType_, phi->getNumIncomingValues());
    PHINode *distances = emit.CreatePHI(type_, phi->getNumIncomingValues());
    traced_[phi] = {pointers, distances};
    for (const auto [value, from] : zip(phi->incoming_values(), phi->blocks())) {
      const Anchored option = trace(value);
      pointers->addIncoming(option.pointer, from);
      distances->addIncoming(option.distance, from);
    }
    return {pointers, distances};
  }

  /// Whether the operation leaves alone the bits in which the start of the object may differ.
  bool ignoresStart(BinaryOperator &step, const Value *other) const {
    if (!step.isBitwiseLogicOp())
      return false;
    const KnownBits bits = computeKnownBits(other, step.getDataLayout(), nullptr, nullptr, nullptr,
                                            /*UseInstrInfo=*/false);
    const APInt changed = ~(step.getOpcode() == Instruction::And ? bits.One : bits.Zero);
    SmallVector<const Value *> bases;
    for (const Instruction *source : make_filter_range(stepsTo(&step), IsaPred<PtrToIntInst>))
      getUnderlyingObjects(source->getOperand(0), bases, nullptr, 0);
    return all_of(bases, [&](const Value *base) {
      const auto *variable = dyn_cast<GlobalVariable>(base);
      return variable != nullptr && changed.ult(variable->getAlign().valueOrOne().value());
    });
  }

  Anchored compute(BinaryOperator &step) {
    const unsigned side = isAddress(step.getOperand(0)) ? 0 : 1;
    const auto [pointer, distance] = trace(step.getOperand(side));
    Emitter emit(step.getNextNode());
    Value *other = step.getOperand(1 - side);
    const auto apply = [&](Value *to) {
      return emit.CreateBinOp(step.getOpcode(), to, emit.CreateTrunc(other, type_));
    };
    if (step.getOpcode() == Instruction::Add || step.getOpcode() == Instruction::Sub)
      return {pointer, apply(distance)};
    if (ignoresStart(step, other)) {
      Value *offset = emit.CreateTrunc(
          emit.primitive(ir::Op::PointerOffset, emit.getInt64Ty(), {pointer}), type_);
      return {pointer, emit.CreateSub(apply(emit.CreateAdd(offset, distance)), offset)};
    }
    Value *start = emit.CreatePtrToInt(pointer, type_);
    return {pointer, emit.CreateSub(emit.CreateTrunc(&step, type_), start)};
  }

  const DenseSet<const Value *> &addresses_;
  IntegerType *type_;
  PointerType *pointerType_;
  DenseMap<const Value *, Anchored> traced_;
};

/// The one shared array whose address the function turns into a number, if there is no other.
GlobalVariable *onlySharedArray(Function &function) {
  const GlobalVariable *only = nullptr;
  for (const PtrToIntInst *conversion : allOf<PtrToIntInst>(function)) {
    SmallVector<const Value *> bases;
    getUnderlyingObjects(conversion->getPointerOperand(), bases, nullptr, 0);
    for (const Value *base : bases) {
      const auto *variable = dyn_cast<GlobalVariable>(base);
      if (variable == nullptr && !isa<AllocaInst>(base) && !immediateOf(base, ir::Op::Address))
        return nullptr;
      if (variable == nullptr || variable->getAddressSpace() != localAddressSpace)
        continue;
      if (only != nullptr && only != variable)
        return nullptr;
      only = variable;
    }
  }
  return only ? function.getParent()->getGlobalVariable(only->getName(), true) : nullptr;
}

} // namespace

void recoverPointers(Function &function) {
  const std::vector<IntToPtrInst *> conversions = allOf<IntToPtrInst>(function);
  if (conversions.empty())
    return;
  for (Instruction *instruction : allOf<Instruction>(function))
    expandConstantAddresses(*instruction);
  const DenseSet<const Value *> addresses = findAddresses(function);
  GlobalVariable *onlyArray = onlySharedArray(function);
  IntegerType *sharedType = Type::getIntNTy(function.getContext(), sharedAddressBits);
  Tracer shared(addresses, sharedType);
  Tracer generic(addresses, Type::getInt64Ty(function.getContext()));
  std::vector<std::pair<Instruction *, Value *>> pointers;
  for (IntToPtrInst *conversion : conversions) {
    const bool isShared = function.getParent()->getTargetTriple().isNVPTX() &&
                          conversion->getAddressSpace() == localAddressSpace;
    Tracer &tracer = isShared ? shared : generic;
    Value *address = conversion->getOperand(0);
    Emitter emit(conversion);
    Anchored found;
    if (tracer.hasAnchor(address)) {
      found = tracer.trace(address);
    } else if (isShared && onlyArray != nullptr) {
      Value *start = emit.CreatePtrToInt(onlyArray, sharedType);
      found = {onlyArray, emit.CreateSub(emit.CreateZExtOrTrunc(address, sharedType), start)};
    } else {
      if (isShared)
        emit.unsupported("an address in shared memory whose array is not known", emit.getVoidTy());
      continue;
    }
    Value *moved =
        emit.CreatePtrAdd(found.pointer, emit.CreateSExt(found.distance, emit.getInt64Ty()));
    pointers.emplace_back(conversion, emit.reinterpret(moved, conversion->getType()));
  }
  for (const auto &[conversion, pointer] : pointers)
    replaceAndErase(*conversion, pointer);
  simplify(function);
}

} // namespace lockstep::frontend

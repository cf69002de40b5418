#include "frontend/normalise/annotation_effects.h"
#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <set>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// A variable that is the subject of a longer copy stays in memory.
constexpr std::uint64_t maxTransferBytes = 1024;

struct Access {
  Instruction *instruction;
  std::uint64_t begin;
  std::uint64_t end;
};

struct Uses {
  std::vector<Access> accesses;
  SmallSetVector<MemIntrinsic *, 4> transfers;
  /// Each after the one that it is derived from.
  std::vector<Instruction *> pointers;
  /// Whether to list the steps to arrays in structs, and not look at what is done with them.
  bool stopAtArrays = false;
  std::vector<Access> arrays;
};

bool selectsArrayMember(const GetElementPtrInst &step) {
  const auto *array = dyn_cast<ArrayType>(step.getResultElementType());
  return step.getSourceElementType()->isStructTy() && array != nullptr &&
         array->getNumElements() > 1;
}

/// False if the address escapes, or an access is not at a constant place inside the variable.
bool collectUses(Instruction &pointer, std::int64_t offset, std::uint64_t size, Uses &uses) {
  const DataLayout &layout = pointer.getDataLayout();
  const auto begin = static_cast<std::uint64_t>(offset);
  const auto fits = [&](std::uint64_t bytes) { return begin <= size && bytes <= size - begin; };
  uses.pointers.push_back(&pointer);
  for (const Use &use : pointer.uses()) {
    auto *user = cast<Instruction>(use.getUser());
    if (isa<LoadInst>(user) ||
        (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex())) {
      const std::uint64_t bytes = layout.getTypeStoreSize(getLoadStoreType(user));
      if (!fits(bytes) || hasMarkedSubscript(*user))
        return false;
      uses.accesses.push_back({user, begin, begin + bytes});
    } else if (auto *transfer = dyn_cast<MemIntrinsic>(user)) {
      const auto *bytes = dyn_cast<ConstantInt>(transfer->getLength());
      if (bytes == nullptr || bytes->getValue().ugt(maxTransferBytes) ||
          !fits(bytes->getZExtValue()))
        return false;
      uses.transfers.insert(transfer);
    } else {
      APInt moved(64, offset, true);
      const auto *step = dyn_cast<GetElementPtrInst>(user);
      if (!(step ? step->accumulateConstantOffset(layout, moved) : isa<AddrSpaceCastInst>(user)))
        return false;
      if (uses.stopAtArrays && step != nullptr && selectsArrayMember(*step)) {
        const std::uint64_t end =
            moved.getZExtValue() + layout.getTypeAllocSize(step->getResultElementType());
        if (moved.isNegative() || end > size)
          return false;
        uses.arrays.push_back({user, moved.getZExtValue(), end});
      } else if (!collectUses(*user, moved.getSExtValue(), size, uses)) {
        return false;
      }
    }
  }
  return true;
}

/// The uses, with copies turned into loads and stores. Nothing if `collectUses` fails.
std::optional<Uses> scalarUses(AllocaInst &variable, bool stopAtArrays) {
  Uses uses{.stopAtArrays = stopAtArrays};
  if (!variable.isStaticAlloca() ||
      !collectUses(variable, 0, *variable.getAllocationSize(variable.getDataLayout()), uses))
    return std::nullopt;
  for (MemIntrinsic *transfer : uses.transfers)
    expandTransfer(*transfer);
  return uses.transfers.empty() ? uses : scalarUses(variable, stopAtArrays);
}

/// Makes a variable of each array in a struct, so that indexing it keeps no other member in memory.
bool separateArrays(AllocaInst &variable) {
  const std::optional<Uses> uses =
      variable.hasMetadata(argumentMark) || !variable.getAllocatedType()->isStructTy()
          ? std::nullopt
          : scalarUses(variable, true);
  if (!uses || uses->arrays.empty())
    return false;
  const auto overlap = [](const Access &a, const Access &b) {
    return a.begin < b.end && b.begin < a.end;
  };
  for (const Access &array : uses->arrays)
    if (any_of(uses->arrays,
               [&](const Access &other) {
                 return overlap(array, other) &&
                        (other.begin != array.begin || other.end != array.end);
               }) ||
        any_of(uses->accesses, [&](const Access &other) {
          return overlap(array, other) && (other.begin < array.begin || other.end > array.end);
        }))
      return false;

  std::map<std::uint64_t, AllocaInst *> separated;
  for (const Access &array : uses->arrays) {
    AllocaInst *&own = separated[array.begin];
    if (own == nullptr) {
      Emitter emit(&variable);
      own = emit.CreateAlloca(cast<GetElementPtrInst>(array.instruction)->getResultElementType());
      own->setMetadata(variableMark, variable.getMetadata(variableMark));
      own->setMetadata(scratchMark, variable.getMetadata(scratchMark));
      own->setMetadata(memberMark, MDNode::get(emit.getContext(), ConstantAsMetadata::get(
                                                                      emit.getInt64(array.begin))));
      for (const Access &access : uses->accesses)
        if (overlap(array, access))
          access.instruction->setOperand(
              isa<LoadInst>(access.instruction) ? 0 : 1,
              Emitter(access.instruction).bytesPast(own, access.begin - array.begin));
    }
    replaceAndErase(*array.instruction,
                    Emitter(array.instruction).reinterpret(own, array.instruction->getType()));
  }
  return true;
}

/// Splits one variable into pieces that no access covers in part.
class Splitter {
public:
  Splitter(AllocaInst &variable, const Uses &uses) : variable_(variable), uses_(uses) {
    for (const Access &access : uses.accesses)
      cuts_.insert({access.begin, access.end});
    for (const Access &access : uses.accesses)
      for (auto cut = cuts_.find(access.begin); *cut != access.end; ++cut)
        cuts_.insert(*cut + bit_floor(*std::next(cut) - *cut));
    for (const Access &access : uses.accesses)
      if (*cuts_.upper_bound(access.begin) == access.end) {
        Type *&type = types_[access.begin];
        if (type == nullptr || getLoadStoreType(access.instruction)->isPointerTy())
          type = getLoadStoreType(access.instruction);
      }
  }

  void split(std::vector<AllocaInst *> &made) {
    for (const Access &access : uses_.accesses)
      if (auto *load = dyn_cast<LoadInst>(access.instruction))
        replaceAndErase(*load, read(access));
      else
        write(access);
    for (const auto &[offset, piece] : pieces_)
      made.push_back(piece);
    for (Instruction *pointer : reverse(uses_.pointers))
      pointer->eraseFromParent();
  }

private:
  AllocaInst *pieceAt(std::uint64_t offset) {
    AllocaInst *&piece = pieces_[offset];
    if (piece == nullptr) {
      Emitter emit(&variable_);
      Type *type = types_[offset];
      if (type == nullptr)
        type = emit.getIntNTy(8 * (*cuts_.upper_bound(offset) - offset));
      piece = emit.CreateAlloca(type);
      // Unlike LLVM's undef, this never turns into the value on another path.
      emit.CreateStore(emit.primitive(ir::Op::Undefined, type), piece);
    }
    return piece;
  }

  Value *read(const Access &access) {
    Emitter emit(access.instruction);
    Type *bitsType = emit.getIntNTy(8 * (access.end - access.begin));
    Value *bits = nullptr;
    for (auto cut = cuts_.find(access.begin); *cut != access.end; ++cut) {
      AllocaInst *piece = pieceAt(*cut);
      Value *part = emit.CreateLoad(piece->getAllocatedType(), piece);
      if (*cut != access.begin || *std::next(cut) != access.end)
        part = emit.reinterpret(part, bitsType);
      bits = bits ? emit.CreateOr(bits, emit.CreateShl(part, 8 * (*cut - access.begin))) : part;
    }
    return emit.reinterpret(bits, access.instruction->getType());
  }

  void write(const Access &access) {
    rejectAnnotationEffect(*access.instruction);
    Emitter emit(access.instruction);
    Value *value = access.instruction->getOperand(0);
    if (*cuts_.upper_bound(access.begin) != access.end)
      value = emit.reinterpret(value, emit.getIntNTy(8 * (access.end - access.begin)));
    for (auto cut = cuts_.find(access.begin); *cut != access.end; ++cut) {
      AllocaInst *piece = pieceAt(*cut);
      Value *part =
          *cut == access.begin ? value : emit.CreateLShr(value, 8 * (*cut - access.begin));
      emit.CreateStore(emit.reinterpret(part, piece->getAllocatedType()), piece);
    }
    access.instruction->eraseFromParent();
  }

  AllocaInst &variable_;
  const Uses &uses_;
  std::set<std::uint64_t> cuts_;
  std::map<std::uint64_t, Type *> types_;
  std::map<std::uint64_t, AllocaInst *> pieces_;
};

/// A function like `std::min` returns a choice of addresses. Loading on each path instead makes the
/// same accesses, and frees the variables.
bool loadBeforeChoosing(LoadInst &load) {
  auto *choice = dyn_cast<Instruction>(load.getPointerOperand());
  if (!isa_and_nonnull<PHINode, SelectInst>(choice) || choice->getParent() != load.getParent() ||
      none_of(choice->operands(), [](Value *option) {
        return isa<AllocaInst>(option->stripInBoundsConstantOffsets());
      }))
    return false;
  if (auto *select = dyn_cast<SelectInst>(choice)) {
    Instruction *whenTrue = nullptr;
    Instruction *whenFalse = nullptr;
    SplitBlockAndInsertIfThenElse(select->getCondition(), &load, &whenTrue, &whenFalse);
    PHINode *phi = Emitter(&load).CreatePHI(select->getType(), 2);
    phi->addIncoming(select->getTrueValue(), whenTrue->getParent());
    phi->addIncoming(select->getFalseValue(), whenFalse->getParent());
    choice = phi;
  }
  auto *addresses = cast<PHINode>(choice);
  if (any_of(addresses->blocks(), [](BasicBlock *from) { return !from->getSingleSuccessor(); }) ||
      std::any_of(addresses->getIterator(), load.getIterator(),
                  [](const Instruction &between) { return between.mayWriteToMemory(); }))
    return false;
  PHINode *values = Emitter(addresses).CreatePHI(load.getType(), addresses->getNumIncomingValues());
  for (const auto [address, from] : zip(addresses->incoming_values(), addresses->blocks())) {
    Instruction *copy = load.clone();
    copy->setOperand(LoadInst::getPointerOperandIndex(), address);
    copy->insertBefore(from->getTerminator()->getIterator());
    values->addIncoming(copy, from);
  }
  replaceAndErase(load, values);
  return true;
}

} // namespace

bool promoteVariables(Function &function) {
  bool changed = false;
  std::vector<AllocaInst *> pieces;
  for (AllocaInst *variable : allOf<AllocaInst>(function))
    if (const std::optional<Uses> uses = scalarUses(*variable, false)) {
      Splitter(*variable, *uses).split(pieces);
      changed = true;
    }
  if (!pieces.empty()) {
    DominatorTree dominators(function);
    PromoteMemToReg(pieces, dominators);
  }
  if (!changed)
    for (LoadInst *load : allOf<LoadInst>(function))
      changed |= loadBeforeChoosing(*load);
  if (!changed)
    for (AllocaInst *variable : allOf<AllocaInst>(function))
      changed |= separateArrays(*variable);
  return changed;
}

} // namespace lockstep::frontend

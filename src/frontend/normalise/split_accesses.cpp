#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Longer copies stay whole.
constexpr std::uint64_t maxExpandedBytes = 256;

unsigned laneCount(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

/// To store some lanes, Clang loads the vector, changes it and stores it back. This finds the load.
LoadInst *loadToBeStoredBack(StoreInst &store) {
  Value *value = store.getValueOperand();
  if (!isa<InsertElementInst, ShuffleVectorInst>(value) || !value->hasOneUse() ||
      (isa<ShuffleVectorInst>(value) && isa<UndefValue>(cast<Instruction>(value)->getOperand(1))))
    return nullptr;
  auto *load = dyn_cast<LoadInst>(cast<Instruction>(value)->getOperand(0));
  return load != nullptr && load->hasOneUse() &&
                 load->getPointerOperand() == store.getPointerOperand() &&
                 load->getDebugLoc() == store.getDebugLoc()
             ? load
             : nullptr;
}

void splitVectorStore(StoreInst &store, bool isForRun) {
  Emitter emit(&store);
  Value *vector = store.getValueOperand();
  Type *scalar = vector->getType()->getScalarType();
  const std::uint64_t bytes = emit.layout().getTypeAllocSize(scalar);
  LoadInst *old = loadToBeStoredBack(store);
  auto *insert = dyn_cast<InsertElementInst>(vector);
  // A vector of three is stored as one of four.
  const auto *widening = dyn_cast<ShuffleVectorInst>(vector);
  const bool mayBeOfThree =
      laneCount(vector) == 4 &&
      (widening != nullptr ? laneCount(widening->getOperand(0)) == 3 : isa<Constant>(vector));
  // OpenCL's compilers do write the other lanes back, over what other threads stored meanwhile.
  const bool keepsOtherLanes = old != nullptr && store.getPointerAddressSpace() == 0 &&
                               (insert == nullptr || isa<ConstantInt>(insert->getOperand(2)));
  for (unsigned lane = 0; lane < laneCount(vector); ++lane) {
    auto [source, sourceLane] = traceLane(vector, lane);
    if (lane == 3 && mayBeOfThree && isa<UndefValue>(source)) {
      if (isForRun || store.getPointerAddressSpace() == 0)
        continue;
      source = emit.primitive({.op = ir::Op::Opaque, .pure = true}, scalar, {},
                              "the padding of a vector of three");
    }
    if (!keepsOtherLanes || source != old || sourceLane != lane)
      emit.CreateAlignedStore(sourceLane ? emit.CreateExtractElement(source, *sourceLane) : source,
                              emit.bytesPast(store.getPointerOperand(), lane * bytes),
                              commonAlignment(store.getAlign(), lane * bytes));
  }
  Value *changed = store.getValueOperand();
  store.eraseFromParent();
  if (old != nullptr && changed->use_empty()) {
    cast<Instruction>(changed)->eraseFromParent();
    if (old->use_empty())
      old->eraseFromParent();
  }
}

/// The lanes that the expression around a vector names. A vector that nothing uses is read whole.
SmallBitVector namedLanes(const Value *vector) {
  const unsigned count = laneCount(vector);
  SmallBitVector lanes(count, vector->use_empty());
  for (const Use &use : vector->uses()) {
    const auto *extract = dyn_cast<ExtractElementInst>(use.getUser());
    const auto *index = extract ? dyn_cast<ConstantInt>(extract->getIndexOperand()) : nullptr;
    if (index != nullptr && index->getValue().ult(count)) {
      lanes.set(index->getZExtValue());
    } else if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(use.getUser())) {
      const SmallBitVector wanted = namedLanes(shuffle);
      for (const unsigned lane : wanted.set_bits())
        if (const int from = shuffle->getMaskValue(lane);
            from >= 0 && from / count == use.getOperandNo())
          lanes.set(from % count);
    } else {
      lanes.set();
    }
  }
  return lanes;
}

/// Clang evaluates the index of a lane after it has loaded the vector.
bool isUnchangedUntil(const LoadInst &load, const Instruction &later) {
  return load.getParent() == later.getParent() &&
         std::none_of(load.getIterator(), later.getIterator(), [](const Instruction &between) {
           return !isa<LoadInst>(between) && between.mayWriteToMemory() &&
                  !immediateOf(&between, ir::Op::CheckIndex);
         });
}

void splitVectorLoad(LoadInst &load) {
  Emitter emit(&load);
  Type *scalar = load.getType()->getScalarType();
  const std::uint64_t bytes = emit.layout().getTypeAllocSize(scalar);
  auto *extract = load.hasOneUse() ? dyn_cast<ExtractElementInst>(load.user_back()) : nullptr;
  if (extract != nullptr && !isa<ConstantInt>(extract->getIndexOperand()) &&
      !isa<AllocaInst>(getUnderlyingObject(load.getPointerOperand())) &&
      isUnchangedUntil(load, *extract)) {
    emit.SetInsertPoint(extract);
    replaceAndErase(*extract,
                    emit.CreateAlignedLoad(scalar,
                                           emit.CreateGEP(scalar, load.getPointerOperand(),
                                                          extract->getIndexOperand()),
                                           commonAlignment(load.getAlign(), bytes)));
    load.eraseFromParent();
    return;
  }
  const SmallBitVector lanes = namedLanes(&load);
  replaceAndErase(load, emit.assemble(load.getType(), [&](Leaf leaf) -> Value * {
    if (!lanes.test(leaf.offset / bytes))
      return PoisonValue::get(scalar);
    return emit.CreateAlignedLoad(scalar, emit.bytesPast(load.getPointerOperand(), leaf.offset),
                                  commonAlignment(load.getAlign(), leaf.offset));
  }));
}

bool isWhole(Type *type) {
  return !type->isAggregateType() &&
         (!type->isIntegerTy() || isPowerOf2_32(type->getIntegerBitWidth()));
}

void collectLeaves(const DataLayout &layout, Type *type, std::int64_t at, std::int64_t bytes,
                   SmallVectorImpl<Leaf> &leaves) {
  const auto size = static_cast<std::int64_t>(layout.getTypeAllocSize(type));
  if (size == 0 || at >= bytes || at + size <= 0)
    return;
  if (auto *array = dyn_cast<ArrayType>(type)) {
    const auto stride = static_cast<std::int64_t>(layout.getTypeAllocSize(array->getElementType()));
    for (std::int64_t next = at < 0 ? at % stride : at; next < std::min(bytes, at + size);
         next += stride)
      collectLeaves(layout, array->getElementType(), next, bytes, leaves);
  } else if (auto *record = dyn_cast<StructType>(type)) {
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      collectLeaves(
          layout, record->getElementType(i),
          at + static_cast<std::int64_t>(layout.getStructLayout(record)->getElementOffset(i)),
          bytes, leaves);
  } else {
    for (const Leaf &leaf : leavesOf(layout, type)) {
      const std::int64_t begin = at + static_cast<std::int64_t>(leaf.offset);
      if (isWhole(leaf.type) && begin >= 0 &&
          begin + static_cast<std::int64_t>(layout.getTypeStoreSize(leaf.type)) <= bytes)
        leaves.push_back({leaf.type, static_cast<std::uint64_t>(begin)});
    }
  }
}

/// The scalars that the source declares in the bytes at a pointer, as far as that is known.
SmallVector<Leaf> declaredLeaves(const DataLayout &layout, Value *pointer, std::uint64_t bytes) {
  APInt offset(64, 0);
  const Value *base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  Type *type = nullptr;
  if (const auto *variable = dyn_cast<AllocaInst>(base)) {
    type = variable->getAllocatedType();
  } else if (const auto *step = dyn_cast<GEPOperator>(pointer)) {
    type = step->getResultElementType();
    offset = 0;
  } else if (const auto *global = dyn_cast<GlobalVariable>(base)) {
    type = global->getValueType();
  }
  SmallVector<Leaf> leaves;
  if (type != nullptr && !type->isIntegerTy(8))
    collectLeaves(layout, type, -offset.getSExtValue(), static_cast<std::int64_t>(bytes), leaves);
  return leaves;
}

/// Covers every byte, padding included.
SmallVector<Leaf> transferredLeaves(MemIntrinsic &transfer) {
  const DataLayout &layout = transfer.getDataLayout();
  const std::uint64_t bytes = cast<ConstantInt>(transfer.getLength())->getZExtValue();
  SmallVector<Leaf> declared = declaredLeaves(layout, transfer.getRawDest(), bytes);
  if (auto *copy = dyn_cast<MemTransferInst>(&transfer); copy != nullptr && declared.empty())
    declared = declaredLeaves(layout, copy->getRawSource(), bytes);
  const std::uint64_t widest =
      std::min<std::uint64_t>(transfer.getDestAlign().valueOrOne().value(), 8);
  SmallVector<Leaf> leaves;
  std::uint64_t done = 0;
  const auto fillTo = [&](std::uint64_t end) {
    while (done < end) {
      const std::uint64_t size = std::min(MinAlign(widest, done), bit_floor(end - done));
      leaves.push_back({Type::getIntNTy(transfer.getContext(), 8 * size), done});
      done += size;
    }
  };
  for (const Leaf &leaf : declared) {
    fillTo(leaf.offset);
    leaves.push_back(leaf);
    done += layout.getTypeStoreSize(leaf.type);
  }
  fillTo(bytes);
  return leaves;
}

Value *repeatByte(Emitter &emit, Value *byte, Type *type) {
  if (const auto *constant = dyn_cast<Constant>(byte); constant && constant->isNullValue())
    return Constant::getNullValue(type);
  if (immediateOf(byte, ir::Op::Undefined))
    return emit.primitive(ir::Op::Undefined, type);
  const unsigned bits = emit.layout().getTypeStoreSizeInBits(type);
  return emit.reinterpret(emit.CreateMul(emit.CreateZExt(byte, emit.getIntNTy(bits)),
                                         emit.getInt(APInt::getSplat(bits, APInt(8, 1)))),
                          type);
}

} // namespace

std::pair<Value *, std::optional<unsigned>> traceLane(Value *vector, unsigned lane) {
  while (true) {
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(vector)) {
      const int from = shuffle->getMaskValue(lane);
      if (from < 0)
        return {PoisonValue::get(vector->getType()->getScalarType()), std::nullopt};
      const unsigned count = laneCount(shuffle->getOperand(0));
      vector = shuffle->getOperand(from / count);
      lane = from % count;
    } else if (auto *insert = dyn_cast<InsertElementInst>(vector);
               insert != nullptr && isa<ConstantInt>(insert->getOperand(2))) {
      if (cast<ConstantInt>(insert->getOperand(2))->equalsInt(lane))
        return {insert->getOperand(1), std::nullopt};
      vector = insert->getOperand(0);
    } else if (auto *constant = dyn_cast<Constant>(vector);
               constant != nullptr && constant->getAggregateElement(lane) != nullptr) {
      return {constant->getAggregateElement(lane), std::nullopt};
    } else {
      return {vector, lane};
    }
  }
}

void splitAccesses(Function &function, bool isForRun) {
  for (StoreInst *store : allOf<StoreInst>(function)) {
    if (store->getValueOperand()->getType()->isVectorTy()) {
      splitVectorStore(*store, isForRun);
    } else if (!isWhole(store->getValueOperand()->getType())) {
      Emitter(store).storeScalars(store->getValueOperand(), store->getPointerOperand(),
                                  store->getAlign());
      store->eraseFromParent();
    }
  }
  for (LoadInst *load : allOf<LoadInst>(function)) {
    if (load->getType()->isVectorTy())
      splitVectorLoad(*load);
    else if (!isWhole(load->getType()))
      replaceAndErase(*load, Emitter(load).loadScalars(load->getType(), load->getPointerOperand(),
                                                       load->getAlign()));
  }
}

void expandTransfer(MemIntrinsic &transfer) {
  Emitter emit(&transfer);
  const SmallVector<Leaf> leaves = transferredLeaves(transfer);
  SmallVector<Value *> values;
  const auto *copy = dyn_cast<MemTransferInst>(&transfer);
  if (copy != nullptr)
    emit.SetCurrentDebugLocation(arrayLocation(transfer, copy->getRawSource()));
  for (const Leaf &leaf : leaves)
    if (copy != nullptr)
      values.push_back(emit.CreateAlignedLoad(
          leaf.type, emit.bytesPast(copy->getRawSource(), leaf.offset),
          commonAlignment(copy->getSourceAlign().valueOrOne(), leaf.offset)));
    else
      values.push_back(repeatByte(emit, cast<MemSetInst>(transfer).getValue(), leaf.type));
  emit.SetCurrentDebugLocation(arrayLocation(transfer, transfer.getRawDest()));
  for (const auto [leaf, value] : zip(leaves, values))
    emit.CreateAlignedStore(value, emit.bytesPast(transfer.getRawDest(), leaf.offset),
                            commonAlignment(transfer.getDestAlign().valueOrOne(), leaf.offset));
  transfer.eraseFromParent();
}

void expandSmallTransfers(Function &function) {
  for (MemIntrinsic *transfer : allOf<MemIntrinsic>(function))
    if (const auto *bytes = dyn_cast<ConstantInt>(transfer->getLength());
        bytes != nullptr && bytes->getValue().ule(maxExpandedBytes))
      expandTransfer(*transfer);
}

} // namespace lockstep::frontend

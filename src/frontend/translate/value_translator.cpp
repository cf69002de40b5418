#include "frontend/translate/value_translator.h"

#include "frontend/builtins/compare_exchange.h"
#include "frontend/builtins/notes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SaveAndRestore.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
using ir::ValueId;
using Lanes = ValueTranslator::Lanes;
namespace {

ir::Order orderOf(AtomicOrdering ordering) {
  if (isAcquireOrStronger(ordering))
    return isReleaseOrStronger(ordering) ? ir::Order::AcquireRelease : ir::Order::Acquire;
  return isReleaseOrStronger(ordering) ? ir::Order::Release : ir::Order::Relaxed;
}

ir::Scope scopeOf(const Instruction &atomic) {
  const StringRef name =
      atomic.getContext().getSyncScopeName(*getAtomicSyncScopeID(&atomic)).value_or("");
  if (name == "singlethread")
    return ir::Scope::Thread;
  if (name == "block" || name == "workgroup")
    return ir::Scope::Group;
  if (name.empty() || name == "device")
    return ir::Scope::Device;
  throw Unmodelled{"the memory scope '" + name.str() + "'"};
}

ir::AtomicOp atomicOpOf(AtomicRMWInst::BinOp op) {
  using enum ir::AtomicOp;
  switch (op) {
  case AtomicRMWInst::Xchg: return Exchange;
  case AtomicRMWInst::Add: return Add;
  case AtomicRMWInst::Sub: return Sub;
  case AtomicRMWInst::And: return And;
  case AtomicRMWInst::Or: return Or;
  case AtomicRMWInst::Xor: return Xor;
  case AtomicRMWInst::Min: return SMin;
  case AtomicRMWInst::Max: return SMax;
  case AtomicRMWInst::UMin: return UMin;
  case AtomicRMWInst::UMax: return UMax;
  case AtomicRMWInst::UIncWrap: return IncrementWrap;
  case AtomicRMWInst::UDecWrap: return DecrementWrap;
  case AtomicRMWInst::FAdd: return FAdd;
  case AtomicRMWInst::FMin: return FMin;
  case AtomicRMWInst::FMax: return FMax;
  default:
    throw Unmodelled{"the atomic operation '" + AtomicRMWInst::getOperationName(op).str() + "'"};
  }
}

/// Where the scalars of a member start among those of its aggregate.
unsigned firstLane(const DataLayout &layout, Type *type, ArrayRef<unsigned> path) {
  unsigned lane = 0;
  for (const unsigned step : path) {
    for (unsigned i = 0; i < step; ++i)
      lane += leavesOf(layout, ExtractValueInst::getIndexedType(type, i)).size();
    type = ExtractValueInst::getIndexedType(type, step);
  }
  return lane;
}

/// An array that was taken out of a struct starts at 0, and so is aligned otherwise than it was.
Align alignmentAfterSplits(Align promised, const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  for (const Value *object : objects)
    if (const auto *variable = dyn_cast<AllocaInst>(object))
      if (const MDNode *member = variable->getMetadata(memberMark))
        promised = commonAlignment(
            promised, mdconst::extract<ConstantInt>(member->getOperand(0))->getZExtValue());
  return promised;
}

bool isTooWide(const Type *type) { return type->getScalarSizeInBits() > 64; }

} // namespace

ValueId ValueTranslator::add(ir::Instruction instruction) {
  if (source_ != nullptr) {
    instruction.location = declarations_.locationOf(source_->getDebugLoc());
    instruction.ghost = instruction.op == Op::Load && source_->hasMetadata(ghostMark);
  }
  made_.push_back(std::move(instruction));
  block_->push_back(made_.size() - 1);
  return block_->back();
}

ValueId ValueTranslator::add(Op op, ir::Type type, std::vector<ValueId> operands,
                             std::uint64_t immediate) {
  return add({.op = op, .type = type, .immediate = immediate, .operands = std::move(operands)});
}

ValueId ValueTranslator::shared(Op op, ir::Type type, std::uint64_t immediate) {
  const auto [entry, isNew] = shared_.try_emplace({op, type, immediate}, made_.size());
  if (isNew) {
    constants_.push_back(made_.size());
    made_.push_back({.op = op, .type = type, .immediate = immediate});
  }
  return entry->second;
}

ValueId ValueTranslator::constant(ir::Type type, std::uint64_t bits) {
  return shared(Op::Constant, type, bits & maskTrailingOnes<std::uint64_t>(ir::bitsOf(type)));
}

Lanes ValueTranslator::fresh(Op op, Type *type) {
  Lanes lanes;
  for (const Leaf &leaf : leavesOf(layout_, type))
    lanes.push_back(add(op, scalarType(leaf.type), {}));
  return lanes;
}

Lanes ValueTranslator::lanesOf(const Value *value) {
  if (const auto *fixed = dyn_cast<Constant>(value)) {
    const SaveAndRestore inEntry(block_, &constants_);
    const SaveAndRestore<const Instruction *> nowhere(source_, nullptr);
    return constantLanes(*fixed);
  }
  return lanes_.at(value);
}

Lanes ValueTranslator::constantLanes(const Constant &value) {
  Type *type = value.getType();
  if (isa<UndefValue>(value) || isTooWide(type))
    return fresh(Op::Undefined, type);
  if (const auto *alias = dyn_cast<GlobalAlias>(&value))
    return constantLanes(*alias->getAliasee());
  if (isa<GlobalValue>(value))
    return {shared(Op::Address, ir::Type::Pointer, declarations_.objectOf(value))};
  if (const auto *expression = dyn_cast<ConstantExpr>(&value)) {
    if (!lanes_.contains(expression)) {
      const unique_value instruction(expression->getAsInstruction());
      Lanes lanes = dispatch(cast<Instruction>(*instruction));
      lanes_[expression] = std::move(lanes);
    }
    return lanes_[expression];
  }
  if (type->isVectorTy() || type->isAggregateType()) {
    const unsigned count = type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements()
                           : type->isStructTy()
                               ? type->getStructNumElements()
                               : static_cast<unsigned>(type->getArrayNumElements());
    Lanes lanes;
    for (unsigned i = 0; i < count; ++i)
      lanes.append(constantLanes(*value.getAggregateElement(i)));
    return lanes;
  }
  if (const auto *real = dyn_cast<ConstantFP>(&value))
    return {constant(scalarType(type), real->getValue().bitcastToAPInt().getZExtValue())};
  const auto *integer = dyn_cast<ConstantInt>(&value);
  return {constant(scalarType(type), integer ? integer->getZExtValue() : 0)};
}

void ValueTranslator::translate(const Instruction &instruction, std::vector<ValueId> &block) {
  const SaveAndRestore inBlock(block_, &block);
  const SaveAndRestore located(source_, &instruction);
  Lanes lanes;
  try {
    lanes = dispatch(instruction);
  } catch (const Unmodelled &unmodelled) {
    add(Op::Unsupported, ir::Type::Void, {}, declarations_.note(unmodelled.note));
    lanes = fresh(Op::Undefined, instruction.getType());
  }
  lanes_[&instruction] = std::move(lanes);
}

Lanes ValueTranslator::dispatch(const Instruction &instruction) {
  if (isa<PHINode>(instruction))
    return fresh(Op::Phi, instruction.getType());
  if (isTooWide(instruction.getType()) || any_of(instruction.operands(), [](const Value *value) {
        return isTooWide(value->getType());
      }))
    throw Unmodelled{"a number of more than 64 bits"};
  if (const std::optional<Primitive> description = asPrimitive(&instruction))
    return primitive(instruction, *description);
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction)) {
    if (!variable->isStaticAlloca())
      throw Unmodelled{"a private array of variable length"};
    return {shared(Op::Address, ir::Type::Pointer, declarations_.objectOf(*variable))};
  }
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    return {address(*step)};
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(instruction))
    return memory(instruction);
  if (isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst, ExtractValueInst,
          InsertValueInst>(instruction))
    return laneMove(instruction);
  if (isa<BitCastInst>(instruction))
    return bitcast(instruction);
  if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst>(instruction))
    throw Unmodelled{std::string("the operation '") + instruction.getOpcodeName() + "'"};

  SmallVector<Lanes, 3> operands;
  for (const Value *operand : instruction.operands())
    operands.push_back(lanesOf(operand));
  Lanes lanes;
  for (std::size_t i = 0; i < operands.back().size(); ++i) {
    std::vector<ValueId> scalars;
    for (const Lanes &operand : operands)
      scalars.push_back(operand[operand.size() == 1 ? 0 : i]);
    lanes.push_back(lane(instruction, std::move(scalars)));
  }
  return lanes;
}

Lanes ValueTranslator::primitive(const Instruction &call, const Primitive &description) {
  ir::Instruction made = description.instruction;
  const std::string note = description.note.str();
  for (const Value *argument : cast<CallInst>(call).args())
    append_range(made.operands, lanesOf(argument));
  if (made.op == Op::Opaque) {
    const SmallVector<Leaf> leaves = leavesOf(layout_, call.getType());
    Lanes lanes;
    for (const auto [i, leaf] : enumerate(leaves)) {
      made.type = scalarType(leaf.type);
      made.immediate = declarations_.note(
          leaves.size() == 1 ? note : note + " (part " + std::to_string(i + 1) + ")");
      lanes.push_back(add(made));
    }
    return lanes;
  }
  made.type = scalarType(call.getType());
  switch (made.op) {
  case Op::Parameter:
    if (call.use_empty())
      return {};
    made.immediate = declarations_.parameter({note, made.type, made.immediate != 0});
    break;
  case Op::Address:
    if (!note.empty())
      made.immediate = declarations_.image(note);
    break;
  case Op::Unsupported: made.immediate = declarations_.note(note); return {add(made)};
  case Op::Assume:
    if (!note.empty())
      declarations_.assume(note);
    [[fallthrough]];
  case Op::Assert:
  case Op::Invariant:
  case Op::Require:
    return made.operands.front() == constant(ir::Type::I1, 1) ? Lanes() : Lanes{add(made)};
  default: break;
  }
  if ((made.op <= Op::GlobalOffset && made.op != Op::Undefined) || made.op == Op::WorkDimensions ||
      made.op == Op::SubGroupSize)
    return {shared(made.op, made.type, made.immediate)};
  return {add(made)};
}

ValueId ValueTranslator::index(const Value *value, Op extension) {
  if (const auto *fixed = dyn_cast<ConstantInt>(value))
    return constant(ir::Type::I64,
                    extension == Op::SExt ? fixed->getSExtValue() : fixed->getZExtValue());
  return resize(scalar(value), ir::Type::I64, extension);
}

ValueId ValueTranslator::address(const GetElementPtrInst &step) {
  ValueId pointer = scalar(step.getPointerOperand());
  const ValueId zero = constant(ir::Type::I64, 0);
  for (auto part = gep_type_begin(step); part != gep_type_end(step); ++part) {
    ValueId count = ir::none;
    std::uint64_t stride = 1;
    if (StructType *record = part.getStructTypeOrNull()) {
      count = constant(ir::Type::I64, layout_.getStructLayout(record)->getElementOffset(
                                          cast<ConstantInt>(part.getOperand())->getZExtValue()));
    } else {
      count = index(part.getOperand(), Op::SExt);
      stride = part.getSequentialElementStride(layout_);
    }
    if (count != zero && stride != 0)
      pointer = add(Op::PointerAdd, ir::Type::Pointer, {pointer, count}, stride);
  }
  return pointer;
}

Lanes ValueTranslator::memory(const Instruction &instruction) {
  ir::Instruction made;
  if (instruction.isAtomic())
    made.scope = scopeOf(instruction);
  const auto describe = [&](const auto &access, Op op, AtomicOrdering ordering,
                            std::initializer_list<const Value *> values) {
    made.op = op;
    made.order = orderOf(ordering);
    const Align alignment =
        declarations_.kernel().purpose == ir::Purpose::Run
            ? alignmentAfterSplits(access.getAlign(), access.getPointerOperand())
            : access.getAlign();
    made.alignment = std::min<std::uint64_t>(alignment.value(), 256);
    made.operands = {scalar(access.getPointerOperand())};
    for (const Value *value : values) {
      if (value->getType()->isVectorTy())
        throw Unmodelled{"an atomic operation on a vector"};
      made.operands.push_back(scalar(value));
    }
  };
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    describe(*load, Op::Load, load->getOrdering(), {});
    made.type = scalarType(load->getType());
    made.pure = load->hasMetadata(uncoherentMark);
  } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    describe(*store, Op::Store, store->getOrdering(), {store->getValueOperand()});
  } else if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    describe(*update, Op::Atomic, update->getOrdering(), {update->getValOperand()});
    made.type = scalarType(update->getType());
    made.immediate = std::to_underlying(atomicOpOf(update->getOperation()));
  } else if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    describe(*swap, Op::Atomic, swap->getSuccessOrdering(),
             {swap->getNewValOperand(), swap->getCompareOperand()});
    made.type = typeOf(made.operands[1]);
    made.immediate = std::to_underlying(ir::AtomicOp::CompareExchange);
    setFailureOrder(made, orderOf(swap->getFailureOrdering()));
    const ValueId old = add(made);
    return {old, add(Op::Eq, ir::Type::I1, {old, made.operands[2]})};
  } else {
    made.op = Op::Fence;
    made.order = orderOf(cast<FenceInst>(instruction).getOrdering());
    made.spaces = {true, true, true};
  }
  return {add(made)};
}

Lanes ValueTranslator::laneMove(const Instruction &instruction) {
  Lanes lanes = lanesOf(instruction.getOperand(0));
  Type *type = instruction.getOperand(0)->getType();
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    return Lanes(ArrayRef(lanes).slice(firstLane(layout_, type, extract->getIndices()),
                                       leavesOf(layout_, extract->getType()).size()));
  if (const auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    copy(lanesOf(insert->getInsertedValueOperand()),
         lanes.begin() + firstLane(layout_, type, insert->getIndices()));
    return lanes;
  }
  const ir::Type element = scalarType(type->getScalarType());
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    lanes.append(lanesOf(shuffle->getOperand(1)));
    // Clang pads a vector of three so before it stores one, which is no fault of the kernel's.
    const auto padding = [&] {
      return declarations_.kernel().purpose == ir::Purpose::Run ? constant(element, 0)
                                                                : add(Op::Undefined, element, {});
    };
    Lanes chosen;
    for (const int from : shuffle->getShuffleMask())
      chosen.push_back(from < 0 ? padding() : lanes[from]);
    return chosen;
  }
  const ValueId position = index(instruction.operands().end()[-1], Op::ZExt);
  const auto choose = [&](std::size_t i, ValueId there, ValueId elsewhere) {
    if (made_[position].op == Op::Constant)
      return made_[position].immediate == i ? there : elsewhere;
    return add(
        Op::Select, element,
        {add(Op::Eq, ir::Type::I1, {position, constant(ir::Type::I64, i)}), there, elsewhere});
  };
  if (isa<InsertElementInst>(instruction)) {
    const ValueId inserted = scalar(instruction.getOperand(1));
    for (const auto [i, value] : enumerate(lanes))
      value = choose(i, inserted, value);
    return lanes;
  }
  ValueId result = add(Op::Undefined, element, {});
  for (const auto [i, value] : enumerate(lanes))
    result = choose(i, value, result);
  return {result};
}

} // namespace lockstep::frontend

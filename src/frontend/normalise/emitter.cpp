#include "frontend/normalise/emitter.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>
#include <bit>

namespace lockstep::frontend {
using namespace llvm;
namespace {

constexpr StringLiteral primitiveName = "lockstep.primitive";

/// The elements of a vector or aggregate; nothing for a scalar.
std::optional<SmallVector<Leaf>> partsOf(const DataLayout &layout, Type *type) {
  SmallVector<Leaf> parts;
  const auto repeat = [&](Type *element, std::uint64_t count) {
    for (std::uint64_t i = 0; i < count; ++i)
      parts.push_back({element, i * layout.getTypeAllocSize(element)});
  };
  if (auto *vector = dyn_cast<FixedVectorType>(type))
    repeat(vector->getElementType(), vector->getNumElements());
  else if (auto *array = dyn_cast<ArrayType>(type))
    repeat(array->getElementType(), array->getNumElements());
  else if (auto *record = dyn_cast<StructType>(type))
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      parts.push_back(
          {record->getElementType(i), layout.getStructLayout(record)->getElementOffset(i)});
  else if (!type->isVoidTy())
    return std::nullopt;
  return parts;
}

/// Bit-fields have storage such as i24, which is accessed byte by byte.
bool hasOddSize(const DataLayout &layout, Type *type) {
  return type->isIntegerTy() && !std::has_single_bit(layout.getTypeStoreSize(type).getFixedValue());
}

} // namespace

std::optional<Primitive> asPrimitive(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  if (call == nullptr || call->getCalledOperand()->getName() != primitiveName)
    return std::nullopt;
  const MDNode *node = call->getMetadata(primitiveName);
  const auto *fields = mdconst::extract<ConstantDataArray>(node->getOperand(0));
  const auto field = [&](unsigned i) { return fields->getElementAsInteger(i); };
  return Primitive{{.op = static_cast<ir::Op>(field(0) - 1),
                    .pure = field(1) != 0,
                    .unsynchronised = field(2) != 0,
                    .anyLane = field(10) != 0,
                    .scope = static_cast<ir::Scope>(field(3)),
                    .order = static_cast<ir::Order>(field(4)),
                    .spaces = {field(5) != 0, field(6) != 0, field(7) != 0},
                    .alignment = static_cast<std::uint16_t>(field(8)),
                    .immediate = field(9)},
                   cast<MDString>(node->getOperand(1))->getString()};
}

std::optional<std::uint64_t> immediateOf(const Value *value, ir::Op op) {
  const std::optional<Primitive> primitive = asPrimitive(value);
  if (!primitive || primitive->instruction.op != op)
    return std::nullopt;
  return primitive->instruction.immediate;
}

SmallVector<Leaf> leavesOf(const DataLayout &layout, Type *type) {
  const auto parts = partsOf(layout, type);
  if (!parts)
    return {Leaf{type, 0}};
  SmallVector<Leaf> leaves;
  for (const Leaf &part : *parts)
    for (const Leaf &leaf : leavesOf(layout, part.type))
      leaves.push_back({leaf.type, part.offset + leaf.offset});
  return leaves;
}

Emitter::Emitter(Instruction *before) : IRBuilder(before) {
  CollectMetadataToCopy(before,
                        {getContext().getMDKindID(ghostMark), getContext().getMDKindID(widthMark)});
}

Value *Emitter::primitive(const ir::Instruction &instruction, Type *type, Values operands,
                          const Twine &note) {
  SmallVector<Type *> types;
  for (const Value *operand : operands)
    types.push_back(operand->getType());
  Value *callee =
      GetInsertBlock()->getModule()->getOrInsertFunction(primitiveName, getVoidTy()).getCallee();
  CallInst *call = CreateCall(FunctionType::get(type, types, false), callee, operands);
  // The first is never zero, since LLVM has another class for an array of zeros.
  const std::array<std::uint64_t, 11> fields{static_cast<std::uint64_t>(instruction.op) + 1,
                                             instruction.pure,
                                             instruction.unsynchronised,
                                             static_cast<std::uint64_t>(instruction.scope),
                                             static_cast<std::uint64_t>(instruction.order),
                                             instruction.spaces.local,
                                             instruction.spaces.global,
                                             instruction.spaces.image,
                                             instruction.alignment,
                                             instruction.immediate,
                                             instruction.anyLane};
  call->setMetadata(
      primitiveName,
      MDNode::get(getContext(),
                  {ConstantAsMetadata::get(ConstantDataArray::get(getContext(), ArrayRef(fields))),
                   MDString::get(getContext(), note.str())}));
  return call;
}

Value *Emitter::primitive(ir::Op op, Type *type, Values operands, std::uint64_t immediate) {
  return primitive({.op = op, .immediate = immediate}, type, operands);
}

Value *Emitter::statement(ir::Op op, Values operands, std::uint64_t immediate) {
  return primitive(op, getVoidTy(), operands, immediate);
}

Value *Emitter::unsupported(const Twine &note, Type *type) {
  Value *call = primitive({.op = ir::Op::Unsupported}, getVoidTy(), {}, note);
  return type->isVoidTy() ? call : PoisonValue::get(type);
}

void Emitter::repeat(Value *count, function_ref<void(Value *)> body) {
  const DebugLoc location = getCurrentDebugLocation();
  Instruction *next = &*GetInsertPoint();
  const auto [first, index] = SplitBlockAndInsertSimpleForLoop(count, GetInsertPoint());
  SetInsertPoint(first);
  SetCurrentDebugLocation(location);
  body(index);
  SetInsertPoint(next);
  SetCurrentDebugLocation(location);
}

Value *Emitter::launchValue(ir::Op op, unsigned dimension) {
  const bool isCuda = GetInsertBlock()->getModule()->getTargetTriple().isNVPTX();
  return CreateTrunc(primitive(op, getIntNTy(isCuda ? 32 : 64), {}, dimension), getInt32Ty());
}

Value *Emitter::linearLocalId() {
  Value *linear = launchValue(ir::Op::LocalId, 2);
  for (unsigned d = 2; d-- > 0;) {
    Value *rows = CreateMul(linear, launchValue(ir::Op::LocalSize, d));
    linear = CreateAdd(rows, launchValue(ir::Op::LocalId, d));
  }
  return linear;
}

Value *Emitter::groupSize() {
  Value *size = launchValue(ir::Op::LocalSize, 0);
  for (unsigned d = 1; d < 3; ++d)
    size = CreateMul(size, launchValue(ir::Op::LocalSize, d));
  return size;
}

Value *Emitter::assemble(Type *type, function_ref<Value *(Leaf)> scalar, std::uint64_t offset) {
  const auto parts = partsOf(layout(), type);
  if (!parts)
    return scalar({type, offset});
  Value *whole = PoisonValue::get(type);
  for (const auto [i, part] : enumerate(*parts)) {
    Value *element = assemble(part.type, scalar, offset + part.offset);
    whole = type->isVectorTy() ? CreateInsertElement(whole, element, i)
                               : CreateInsertValue(whole, element, i);
  }
  return whole;
}

SmallVector<Value *> Emitter::scalars(Value *value) {
  const auto parts = partsOf(layout(), value->getType());
  if (!parts)
    return {value};
  SmallVector<Value *> all;
  for (unsigned i = 0; i < parts->size(); ++i)
    all.append(scalars(value->getType()->isVectorTy() ? CreateExtractElement(value, i)
                                                      : CreateExtractValue(value, i)));
  return all;
}

Value *Emitter::reinterpret(Value *value, Type *type) {
  Type *from = value->getType();
  if (from == type)
    return value;
  if (from->isPointerTy() && type->isPointerTy())
    return CreateAddrSpaceCast(value, type);
  if (const auto *known = dyn_cast<ConstantInt>(value); known != nullptr && type->isIntegerTy())
    return getInt(known->getValue().zextOrTrunc(type->getIntegerBitWidth()));
  // Through an integer, whose width differs for a bool.
  const auto bitsOf = [&](Type *scalar) { return getIntNTy(layout().getTypeSizeInBits(scalar)); };
  return CreateBitOrPointerCast(
      CreateZExtOrTrunc(CreateBitOrPointerCast(value, bitsOf(from)), bitsOf(type)), type);
}

Value *Emitter::bytesPast(Value *pointer, std::uint64_t offset) {
  return offset == 0 ? pointer : CreatePtrAdd(pointer, getInt64(offset));
}

Value *Emitter::loadScalars(Type *type, Value *pointer, Align alignment) {
  const auto load = [&](Type *scalar, std::uint64_t offset) -> Value * {
    return CreateAlignedLoad(scalar, bytesPast(pointer, offset),
                             commonAlignment(alignment, offset));
  };
  return assemble(type, [&](Leaf leaf) {
    if (!hasOddSize(layout(), leaf.type))
      return load(leaf.type, leaf.offset);
    Value *bits = ConstantInt::get(leaf.type, 0);
    for (std::uint64_t i = 0; i < layout().getTypeStoreSize(leaf.type); ++i)
      bits = CreateOr(bits,
                      CreateShl(CreateZExt(load(getInt8Ty(), leaf.offset + i), leaf.type), 8 * i));
    return bits;
  });
}

void Emitter::storeScalars(Value *value, Value *pointer, Align alignment) {
  const auto store = [&](Value *scalar, std::uint64_t offset) {
    CreateAlignedStore(scalar, bytesPast(pointer, offset), commonAlignment(alignment, offset));
  };
  for (const auto [leaf, scalar] : zip(leavesOf(layout(), value->getType()), scalars(value)))
    if (!hasOddSize(layout(), leaf.type))
      store(scalar, leaf.offset);
    else
      for (std::uint64_t i = 0; i < layout().getTypeStoreSize(leaf.type); ++i)
        store(CreateTrunc(CreateLShr(scalar, 8 * i), getInt8Ty()), leaf.offset + i);
}

DebugLoc arrayLocation(const Instruction &access, const Value *pointer) {
  DebugLoc location = access.getDebugLoc();
  while (location && isa<GetElementPtrInst, AddrSpaceCastInst>(pointer)) {
    const auto *step = cast<Instruction>(pointer);
    if (const DebugLoc &earlier = step->getDebugLoc();
        earlier && earlier.getLine() == location.getLine() &&
        earlier.getInlinedAt() == location.getInlinedAt() &&
        earlier.getScope() == location.getScope())
      location = earlier;
    pointer = step->getOperand(0);
  }
  return location;
}

std::string placeOf(const Instruction &instruction) {
  const DebugLoc &location = instruction.getDebugLoc();
  return location ? (location->getFilename() + ":" + Twine(location.getLine()) + ":" +
                     Twine(location.getCol()) + ": ")
                        .str()
                  : "";
}

AllocaInst *addVariable(Function &function, Value *initial) {
  Emitter emit(&function.getEntryBlock().front());
  AllocaInst *variable = emit.CreateAlloca(initial->getType());
  emit.CreateStore(initial, variable);
  return variable;
}

void replaceAndErase(Instruction &instruction, Value *value) {
  if (!instruction.use_empty())
    instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

} // namespace lockstep::frontend

#include "frontend/translate/declarations.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <algorithm>

namespace lockstep::frontend {
using namespace llvm;
namespace {

using Kind = ir::Shape::Kind;

ir::Type integerType(std::uint64_t bits) {
  if (bits <= 8)
    return bits == 1 ? ir::Type::I1 : ir::Type::I8;
  if (bits <= 32)
    return bits <= 16 ? ir::Type::I16 : ir::Type::I32;
  return ir::Type::I64;
}

ir::Type floatType(std::uint64_t bytes) {
  if (bytes == 2)
    return ir::Type::F16;
  return bytes == 4 ? ir::Type::F32 : ir::Type::F64;
}

} // namespace

ir::Type scalarType(const Type *type) {
  if (type->isVoidTy())
    return ir::Type::Void;
  if (type->isPointerTy())
    return ir::Type::Pointer;
  if (type->isHalfTy() || type->isFloatTy() || type->isDoubleTy())
    return floatType(type->getScalarSizeInBits() / 8);
  if (const auto *handle = dyn_cast<TargetExtType>(type))
    return handle->getName().ends_with("Image") ? ir::Type::Pointer : ir::Type::I64;
  return integerType(type->getScalarSizeInBits());
}

ir::ShapeId Declarations::addShape(ir::Shape shape) {
  kernel_.shapes.push_back(std::move(shape));
  return kernel_.shapes.size() - 1;
}

ir::ShapeId Declarations::arrayOf(ir::ShapeId element, std::uint64_t length) {
  return addShape(
      {.kind = Kind::Array, .bytes = length * kernel_.shapes[element].bytes, .element = element});
}

ir::ShapeId Declarations::integerShape(std::uint64_t bytes, bool isSigned) {
  if (bytes > 8)
    return arrayOf(integerShape(8, false), bytes / 8);
  return addShape({.bytes = bytes, .scalar = integerType(8 * bytes), .isSigned = isSigned});
}

ir::ShapeId Declarations::targetOf(ir::ShapeId pointer) {
  return arrayOf(shapeOf(pointees_.lookup(pointer)), 0);
}

bool Declarations::pointsToFunction(ir::ShapeId pointer) const {
  const DIType *type = pointees_.lookup(pointer);
  while (type != nullptr && type->getTag() == dwarf::DW_TAG_typedef)
    type = cast<DIDerivedType>(type)->getBaseType();
  return isa_and_nonnull<DISubroutineType>(type);
}

ir::ShapeId Declarations::shapeOf(const DIType *type) {
  if (const auto known = shapes_.find(type); known != shapes_.end())
    return known->second;
  const ir::ShapeId shape = type == nullptr ? integerShape(1, false) : makeShape(*type);
  return shapes_[type] = shape;
}

ir::ShapeId Declarations::makeShape(const DIType &type) {
  const std::uint64_t bytes = std::max<std::uint64_t>(type.getSizeInBits() / 8, 1);
  if (const auto *basic = dyn_cast<DIBasicType>(&type)) {
    if (basic->getEncoding() == dwarf::DW_ATE_float && bytes <= 8)
      return addShape({.bytes = bytes, .scalar = floatType(bytes), .isSigned = true});
    return integerShape(bytes, basic->getSignedness() == DIBasicType::Signedness::Signed);
  }
  if (const auto *derived = dyn_cast<DIDerivedType>(&type)) {
    if (type.getTag() == dwarf::DW_TAG_ptr_to_member_type)
      return integerShape(bytes, true);
    if (!is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                       dwarf::DW_TAG_rvalue_reference_type},
                      type.getTag()))
      return shapeOf(derived->getBaseType());
    const ir::ShapeId pointer = addShape({.bytes = 8, .scalar = ir::Type::Pointer});
    pointees_[pointer] = derived->getBaseType();
    return pointer;
  }
  const auto *composite = dyn_cast<DICompositeType>(&type);
  if (composite == nullptr || composite->isForwardDecl())
    return integerShape(1, false);
  if (type.getTag() == dwarf::DW_TAG_enumeration_type)
    return composite->getBaseType() ? shapeOf(composite->getBaseType()) : integerShape(bytes, true);
  return type.getTag() == dwarf::DW_TAG_array_type ? arrayShape(*composite)
                                                   : recordShape(*composite);
}

ir::ShapeId Declarations::arrayShape(const DICompositeType &type) {
  ir::ShapeId shape = shapeOf(type.getBaseType());
  const DINodeArray dimensions = type.getElements();
  if (type.isVector()) {
    const std::uint64_t bytes = type.getSizeInBits() / 8;
    const auto *lanes =
        dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(dimensions[0])->getCount());
    if (kernel_.purpose == ir::Purpose::Proof || lanes == nullptr || !lanes->equalsInt(3))
      return addShape({.kind = Kind::Vector, .bytes = bytes, .element = shape});
    // A run must know that the room for a fourth lane is padding.
    const ir::ShapeId used =
        addShape({.kind = Kind::Vector, .bytes = bytes / 4 * 3, .element = shape});
    return addShape(
        {.kind = Kind::Struct, .bytes = bytes, .element = shape, .fields = {{"", 0, used}}});
  }
  for (unsigned i = dimensions.size(); i-- > 0;) {
    const auto *count =
        dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(dimensions[i])->getCount());
    shape = arrayOf(shape, count == nullptr || count->isNegative() ? 0 : count->getZExtValue());
  }
  return shape;
}

ir::ShapeId Declarations::recordShape(const DICompositeType &type) {
  ir::Shape record{.kind = Kind::Struct, .bytes = type.getSizeInBits() / 8};
  std::uint64_t bitFieldsEnd = 0;
  for (const DINode *element : type.getElements()) {
    const auto *member = dyn_cast<DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember() ||
        !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()))
      continue;
    const std::uint64_t offset = member->getOffsetInBits() / 8;
    if (!member->isBitField()) {
      const ir::ShapeId shape = shapeOf(member->getBaseType());
      // An empty base class would hide the member at its offset.
      if (kernel_.shapes[shape].kind != Kind::Struct || !kernel_.shapes[shape].fields.empty())
        record.fields.push_back({member->getName().str(), offset, shape});
      continue;
    }
    // Bytes are named after the first bit-field in them.
    const std::uint64_t begin = std::max(offset, bitFieldsEnd);
    bitFieldsEnd = divideCeil(member->getOffsetInBits() + member->getSizeInBits(), 8);
    if (begin < bitFieldsEnd) {
      const ir::ShapeId byte = integerShape(1, false);
      record.fields.push_back(
          {member->getName().str(), begin,
           bitFieldsEnd - begin == 1 ? byte : arrayOf(byte, bitFieldsEnd - begin)});
    }
  }
  // The first member at an offset is the one that counts, so in a union it is the largest.
  if (type.getTag() == dwarf::DW_TAG_union_type)
    std::ranges::stable_sort(record.fields, std::greater(), [&](const ir::Shape::Field &field) {
      return kernel_.shapes[field.shape].bytes;
    });
  return addShape(std::move(record));
}

ir::ShapeId Declarations::shapeOf(Type *type) {
  const std::uint64_t bytes = layout_.getTypeAllocSize(type);
  if (auto *array = dyn_cast<ArrayType>(type))
    return arrayOf(shapeOf(array->getElementType()), array->getNumElements());
  if (type->isVectorTy())
    return addShape(
        {.kind = Kind::Vector, .bytes = bytes, .element = shapeOf(type->getScalarType())});
  if (auto *record = dyn_cast<StructType>(type)) {
    ir::Shape shape{.kind = Kind::Struct, .bytes = bytes};
    for (unsigned i = 0; i < record->getNumElements(); ++i)
      shape.fields.push_back({"field" + std::to_string(i),
                              layout_.getStructLayout(record)->getElementOffset(i),
                              shapeOf(record->getElementType(i))});
    return addShape(std::move(shape));
  }
  if (type->isIntegerTy())
    return integerShape(bytes, true);
  return addShape({.bytes = bytes, .scalar = scalarType(type), .isSigned = true});
}

} // namespace lockstep::frontend

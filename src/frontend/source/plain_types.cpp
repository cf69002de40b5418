#include "frontend/source/plain_types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/RecordLayout.h>

namespace lockstep::frontend {
using namespace clang;
namespace {

using launch::Scalar;

constexpr std::int64_t mostElementBytes = 1 << 16;

std::optional<Scalar> scalarOf(QualType type, const ASTContext &context) {
  if (!type->isBuiltinType() || !type->isArithmeticType())
    return std::nullopt;
  if (type->isBooleanType())
    return Scalar::Bool;
  for (const Scalar scalar :
       {Scalar::Char, Scalar::UChar, Scalar::Short, Scalar::UShort, Scalar::Int, Scalar::UInt,
        Scalar::Long, Scalar::ULong, Scalar::Half, Scalar::Float, Scalar::Double})
    if (8ULL * launch::bytesOf(scalar) == context.getTypeSize(type) &&
        launch::isReal(scalar) == type->isFloatingType() &&
        (launch::isReal(scalar) || launch::isSigned(scalar) == type->isSignedIntegerType()))
      return scalar;
  return std::nullopt;
}

void addFields(QualType type, std::uint64_t offset, const ASTContext &context,
               launch::ElementLayout &layout) {
  const auto bytesOf = [&](QualType part) {
    return static_cast<std::uint64_t>(context.getTypeSizeInChars(part).getQuantity());
  };
  if (const std::optional<launch::Type> plain = plainTypeOf(type, context)) {
    for (unsigned lane = 0; lane < plain->lanes; ++lane)
      layout.fields.push_back({offset + lane * launch::bytesOf(plain->scalar), plain->scalar});
  } else if (const ConstantArrayType *array = context.getAsConstantArrayType(type)) {
    for (std::uint64_t index = 0; index < array->getZExtSize(); ++index)
      addFields(array->getElementType(), offset + index * bytesOf(array->getElementType()), context,
                layout);
  } else if (const RecordDecl *record = type->getAsRecordDecl()) {
    for (const FieldDecl *field : record->fields()) {
      if (!field->isBitField())
        addFields(field->getType(), offset + context.getFieldOffset(field) / 8, context, layout);
      if (record->isUnion())
        break;
    }
  } else if (!type->isPointerType()) {
    for (std::uint64_t index = 0; index < bytesOf(type); ++index)
      layout.fields.push_back({offset + index});
  }
}

} // namespace

std::optional<launch::Type> plainTypeOf(QualType type, const ASTContext &context) {
  if (type.isNull() || type->isDependentType())
    return std::nullopt;
  const auto *vector = type->getAs<ExtVectorType>();
  const std::optional<Scalar> scalar =
      scalarOf(vector != nullptr ? vector->getElementType() : type, context);
  if (!scalar)
    return std::nullopt;
  return launch::Type{*scalar, vector != nullptr ? vector->getNumElements() : 1};
}

launch::ElementLayout layoutOf(QualType type, const ASTContext &context) {
  if (type->isDependentType() || type->isIncompleteType() ||
      context.getTypeSizeInChars(type).getQuantity() > mostElementBytes)
    return {};
  launch::ElementLayout layout = {
      .bytes = static_cast<std::uint64_t>(context.getTypeSizeInChars(type).getQuantity()),
      .fields = {}};
  addFields(type, 0, context, layout);
  return layout.fields.empty() ? launch::ElementLayout() : layout;
}

} // namespace lockstep::frontend

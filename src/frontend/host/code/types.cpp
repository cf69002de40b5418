#include "frontend/host/code/types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

#include <format>

namespace lockstep::frontend::host {
namespace {

constexpr std::size_t mostLeaves = 128;

/// The device makes a `long double` a `double`, so the host lays such a type out otherwise.
bool holdsLongDouble(clang::QualType type) {
  const clang::Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *complex = element->getAs<clang::ComplexType>())
    return holdsLongDouble(complex->getElementType());
  const clang::CXXRecordDecl *record = element->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition())
    return element->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
  const auto holdsOne = [](const auto &part) { return holdsLongDouble(part->getType()); };
  return llvm::any_of(record->fields(), holdsOne) ||
         llvm::any_of(llvm::make_pointer_range(record->bases()), holdsOne);
}

} // namespace

std::optional<Type> Layout::scalar(clang::QualType type) const {
  if (type->isPointerOrReferenceType() || type->isNullPtrType())
    return sizeType;
  if (type->isSpecificBuiltinType(clang::BuiltinType::Float))
    return unsignedType;
  if (type->isSpecificBuiltinType(clang::BuiltinType::Double))
    return sizeType;
  if (!type->isIntegralOrEnumerationType() || type->isBitIntType() ||
      context_.getIntWidth(type) > sizeType.bits)
    return std::nullopt;
  return Type{static_cast<std::uint8_t>(context_.getIntWidth(type)),
              type->isSignedIntegerOrEnumerationType()};
}

std::optional<std::int64_t> Layout::bytes(clang::QualType type) const {
  if (type->isIncompleteType() || type->isFunctionType() || type->isDependentType() ||
      type->isUndeducedType() || type->isPlaceholderType() || !type->isConstantSizeType() ||
      holdsLongDouble(type))
    return std::nullopt;
  return context_.getTypeSizeInChars(type).getQuantity();
}

std::int64_t Layout::offsetOf(const clang::FieldDecl &field) const {
  return static_cast<std::int64_t>(context_.getFieldOffset(&field) / 8);
}

std::int64_t Layout::offsetOf(const clang::CXXRecordDecl &derived,
                              const clang::CXXRecordDecl &base) const {
  return context_.getASTRecordLayout(&derived).getBaseClassOffset(&base).getQuantity();
}

const Layout::Leaves &Layout::leaves(clang::QualType type) {
  const auto [entry, isNew] = leaves_.try_emplace(type.getCanonicalType().getTypePtr());
  if (isNew)
    addLeaves(type, 0, "", entry->second);
  return entry->second;
}

void Layout::addLeaves(clang::QualType type, std::int64_t offset, const std::string &path,
                       Leaves &all) {
  const clang::ConstantArrayType *array = context_.getAsConstantArrayType(type);
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const std::optional<Type> single = scalar(type);
  if (all.scalars.size() >= mostLeaves || !bytes(type)) {
    all.isWhole = false;
    return;
  }
  if (single) {
    all.scalars.push_back({offset, *single, type, path});
  } else if (array != nullptr && array->getZExtSize() <= mostLeaves) {
    const clang::QualType element = array->getElementType();
    for (std::int64_t i = 0; i < array->getSExtSize(); ++i)
      addLeaves(element, offset + i * bytes(element).value_or(0), std::format("{}[{}]", path, i),
                all);
  } else if (record != nullptr && !record->isUnion() && !record->isInvalidDecl() &&
             record->getNumVBases() == 0) {
    for (const clang::CXXBaseSpecifier &base : record->bases())
      addLeaves(base.getType(), offset + offsetOf(*record, *base.getType()->getAsCXXRecordDecl()),
                path, all);
    for (const clang::FieldDecl *field : record->fields())
      if (field->isBitField())
        all.isWhole = false;
      else
        addLeaves(field->getType(), offset + offsetOf(*field),
                  field->getName().empty() ? path : path + "." + field->getName().str(), all);
  } else {
    all.isWhole = false;
  }
}

bool Layout::isImmutable(clang::QualType type) const {
  const clang::QualType element = context_.getBaseElementType(type);
  const clang::CXXRecordDecl *record = element->getAsCXXRecordDecl();
  return element.isConstQualified() && !element.isVolatileQualified() &&
         (record == nullptr || (record->hasDefinition() && !record->hasMutableFields()));
}

Signature Layout::signatureOf(const clang::FunctionDecl &kernel) {
  Signature signature;
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters())) {
    const llvm::StringRef name = parameter->getName();
    const bool isUnique =
        !name.empty() && llvm::count_if(kernel.parameters(), [&](const clang::ParmVarDecl *other) {
                           return other->getName() == name;
                         }) == 1;
    const std::string root = isUnique ? name.str() : std::format("{}#{}", name.str(), index + 1);
    for (const Leaf &leaf : leaves(parameter->getType()).scalars)
      if (leaf.source->isIntegralOrEnumerationType() || leaf.source->isObjectPointerType() ||
          leaf.source->isVoidPointerType())
        signature.parts.push_back(
            {index, leaf.offset, root + leaf.path, leaf.type, leaf.source->isPointerType(),
             leaf.source->isPointerType() && leaf.source->getPointeeType().isConstQualified()});
  }
  if (const auto *bounds = kernel.getAttr<clang::CUDALaunchBoundsAttr>();
      bounds != nullptr && !bounds->getMaxThreads()->isValueDependent())
    if (const auto most = bounds->getMaxThreads()->getIntegerConstantExpr(context_);
        most && most->isStrictlyPositive())
      signature.mostThreads = most->getLimitedValue();
  return signature;
}

} // namespace lockstep::frontend::host

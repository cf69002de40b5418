#include "frontend/host/code/trust.h"

#include "frontend/recovery/damage.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/AST/TypeLoc.h>

namespace lockstep::frontend::host {
using llvm::dyn_cast;

/// Stops at the first use of something that may differ.
class Trust::Uses : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit Uses(Trust &trust) : trust_(trust) {}

  bool VisitDeclRefExpr(const clang::DeclRefExpr *name) override { return isSame(name->getDecl()); }
  bool VisitMemberExpr(const clang::MemberExpr *member) override {
    return isSame(member->getMemberDecl());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc type) override {
    return !trust_.mayDiffer(*type.getDecl());
  }
  bool VisitUnaryExprOrTypeTraitExpr(const clang::UnaryExprOrTypeTraitExpr *size) override {
    return hasSameLayout(size->getTypeOfArgument()) &&
           (size->isArgumentType() || namesSameVariables(*size->getArgumentExpr()));
  }

  bool VisitOffsetOfExpr(const clang::OffsetOfExpr *offset) override {
    return hasSameLayout(offset->getTypeSourceInfo()->getType());
  }

private:
  bool isSame(const clang::ValueDecl *decl) {
    if (const auto *function = dyn_cast<clang::FunctionDecl>(decl))
      return !function->isConstexpr() || function->getDefinition() == nullptr ||
             !trust_.mayDiffer(*function->getDefinition());
    // The length of an array is a constant too.
    if (const auto *variable = dyn_cast<clang::VarDecl>(decl))
      return variable->hasLocalStorage() ||
             (!variable->getType().isConstQualified() && !variable->getType()->isArrayType()) ||
             !trust_.mayDiffer(variable->getInitializingDeclaration() != nullptr
                                   ? *variable->getInitializingDeclaration()
                                   : *variable);
    if (llvm::isa<clang::EnumConstantDecl>(decl))
      return !trust_.mayDiffer(*llvm::cast<clang::Decl>(decl->getDeclContext()));
    return !trust_.mayDiffer(*decl);
  }

  bool namesSameVariables(const clang::Stmt &code) {
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(&code))
      return !llvm::isa<clang::VarDecl>(name->getDecl()) ||
             name->getDecl()->getParentFunctionOrMethod() != nullptr ||
             !trust_.mayDiffer(*name->getDecl());
    return llvm::all_of(code.children(), [&](const clang::Stmt *part) {
      return part == nullptr || namesSameVariables(*part);
    });
  }

  bool hasSameLayout(clang::QualType type) {
    const clang::Type *element = type->getBaseElementTypeUnsafe();
    if (const auto *complex = element->getAs<clang::ComplexType>())
      return hasSameLayout(complex->getElementType());
    // The device makes it a `double`.
    if (element->isSpecificBuiltinType(clang::BuiltinType::LongDouble))
      return false;
    const clang::CXXRecordDecl *record = element->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition())
      return true;
    // In a record of data alone, skipped text can only be more of it.
    const bool isData =
        !record->isFromASTFile() && llvm::all_of(record->decls(), [](const clang::Decl *member) {
          return member->isImplicit() || member->getAsFunction() == nullptr;
        });
    return record->getName() != "__lockstep_missing_type" &&
           !trust_.deviceText_.overlaps(isData ? record->getSourceRange()
                                               : record->getLocation()) &&
           llvm::all_of(record->bases(),
                        [&](const clang::CXXBaseSpecifier &base) {
                          return record->isDependentType() || hasSameLayout(base.getType());
                        }) &&
           llvm::all_of(record->fields(), [&](const clang::FieldDecl *field) {
             return !trust_.mayDiffer(*field) && hasSameLayout(field->getType());
           });
  }

  Trust &trust_;
};

bool Trust::mayHaveRival(const clang::Decl &decl) const {
  const auto isRedeclared = [&](const clang::Decl &one) {
    const clang::IdentifierInfo *name = llvm::cast<clang::NamedDecl>(one).getIdentifier();
    return name != nullptr && deviceText_.mayRedeclare(name->getName());
  };
  if (llvm::isa<clang::FunctionDecl, clang::VarTemplateSpecializationDecl>(decl) &&
      isRedeclared(decl))
    return true;
  for (const clang::DeclContext *scope = decl.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(scope);
        instance != nullptr && isRedeclared(*instance))
      return true;
  return false;
}

bool Trust::mayDiffer(const clang::Decl &decl) {
  // The precompiled headers are the toolkit's, whose constants are the same on both sides.
  if (decl.isFromASTFile())
    return false;
  if (const auto [entry, isNew] = known_.try_emplace(&decl, false); !isNew)
    return entry->second;
  Uses uses(*this);
  uses.ShouldVisitTemplateInstantiations = true;
  // What an error does to a function's statements is a matter of its strays.
  const bool isDamaged =
      damage_ != nullptr && !llvm::isa<clang::FunctionDecl>(decl) && damage_->of(decl).drops;
  const auto *around =
      llvm::dyn_cast_or_null<clang::FunctionDecl>(decl.getParentFunctionOrMethod());
  const bool differs =
      decl.isInvalidDecl() || isDamaged || mayHaveRival(decl) ||
      (around != nullptr && llvm::isa<clang::FunctionDecl>(decl) && mayDiffer(*around)) ||
      deviceText_.overlaps(decl.getSourceRange()) || !uses.TraverseDecl(&decl);
  return known_[&decl] = differs;
}

} // namespace lockstep::frontend::host

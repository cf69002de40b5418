#include "frontend/recovery/reach.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>

namespace lockstep::frontend {
namespace {

using llvm::dyn_cast;

/// Lists what one function, variable or class uses directly.
class UseFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  llvm::SetVector<const clang::Decl *> uses;
  bool sawError = false;
  bool callsThroughPointer = false;

  explicit UseFinder(const clang::Decl &decl) {
    ShouldVisitImplicitCode = ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
    if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl))
      addFunction(*function);
    else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&decl))
      addRecord(*record);
    else if (const auto *variable = dyn_cast<clang::VarDecl>(&decl))
      addVariable(*variable);
  }

  bool VisitDecl(const clang::Decl *decl) override {
    sawError |= decl->isInvalidDecl();
    if (const auto *value = dyn_cast<clang::ValueDecl>(decl))
      addType(value->getType());
    return true;
  }

  bool VisitExpr(const clang::Expr *expression) override {
    sawError |= expression->containsErrors();
    addType(expression->getType());
    if (const auto *use = dyn_cast<clang::DeclRefExpr>(expression)) {
      add(use->getDecl());
    } else if (const auto *member = dyn_cast<clang::MemberExpr>(expression)) {
      add(member->getMemberDecl());
    } else if (const auto *made = dyn_cast<clang::CXXConstructExpr>(expression)) {
      add(made->getConstructor());
    } else if (const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(expression)) {
      add(inherited->getConstructor());
    } else if (const auto *allocation = dyn_cast<clang::CXXNewExpr>(expression)) {
      add(allocation->getOperatorNew());
      add(allocation->getOperatorDelete());
    } else if (const auto *release = dyn_cast<clang::CXXDeleteExpr>(expression)) {
      add(release->getOperatorDelete());
    } else if (const auto *size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(expression)) {
      addType(size->getTypeOfArgument());
    } else if (const auto *call = dyn_cast<clang::CallExpr>(expression)) {
      const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getDirectCallee());
      callsThroughPointer |= (call->getDirectCallee() == nullptr && !call->isTypeDependent() &&
                              !llvm::isa<clang::CXXPseudoDestructorExpr>(call->getCallee())) ||
                             (method != nullptr && method->isVirtual());
    }
    return true;
  }

private:
  void add(const clang::Decl *decl) {
    if (llvm::isa_and_nonnull<clang::FunctionDecl, clang::VarDecl, clang::TagDecl>(decl))
      if (const auto *variable = dyn_cast<clang::VarDecl>(decl);
          variable == nullptr || !variable->isLocalVarDeclOrParm())
        uses.insert(decl->getCanonicalDecl());
  }

  void addType(clang::QualType type) {
    if (type.isNull())
      return;
    sawError |= type->containsErrors();
    const clang::Type *inner = type->getBaseElementTypeUnsafe();
    while (!inner->getPointeeType().isNull())
      inner = inner->getPointeeType()->getBaseElementTypeUnsafe();
    add(inner->getAsTagDecl());
  }

  void addArguments(llvm::ArrayRef<clang::TemplateArgument> arguments) {
    for (const clang::TemplateArgument &argument : arguments)
      if (argument.getKind() == clang::TemplateArgument::Type)
        addType(argument.getAsType());
      else if (argument.getKind() == clang::TemplateArgument::Pack)
        addArguments(argument.pack_elements());
  }

  void addFunction(const clang::FunctionDecl &declared) {
    const clang::FunctionDecl *definition = declared.getDefinition();
    const clang::FunctionDecl &function = definition != nullptr ? *definition : declared;
    sawError |= function.isInvalidDecl();
    addType(function.getReturnType());
    for (const clang::ParmVarDecl *parameter : function.parameters())
      VisitDecl(parameter);
    if (const clang::TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
      addArguments(arguments->asArray());
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&function))
      for (const clang::CXXCtorInitializer *initializer : constructor->inits())
        TraverseStmt(initializer->getInit());
    // The body of a lambda's static invoker is empty.
    if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
        method != nullptr && method->getParent()->isLambda())
      add(method->getParent()->getLambdaCallOperator());
    TraverseStmt(function.getBody());
  }

  void addVariable(const clang::VarDecl &variable) {
    addType(variable.getType());
    TraverseStmt(variable.getAnyInitializer());
  }

  void addRecord(const clang::CXXRecordDecl &declared) {
    if (const auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&declared))
      addArguments(instance->getTemplateArgs().asArray());
    const clang::CXXRecordDecl *record = declared.getDefinition();
    if (record == nullptr)
      return;
    sawError |= record->isInvalidDecl();
    for (const clang::CXXBaseSpecifier &base : record->bases())
      addType(base.getType());
    for (const clang::FieldDecl *field : record->fields())
      VisitDecl(field);
    for (const clang::CXXMethodDecl *method : record->methods())
      if ((method->isVirtual() || llvm::isa<clang::CXXDestructorDecl>(method)) &&
          isForDevice(*method))
        add(method);
  }
};

/// What was precompiled had no errors, and names nothing that came later.
bool isPrecompiled(const clang::Decl &decl) {
  const auto *function = dyn_cast<clang::FunctionDecl>(&decl);
  return function != nullptr && function->getDefinition() != nullptr &&
         function->getDefinition()->isFromASTFile();
}

} // namespace

const Reach::Node &Reach::nodeOf(const clang::Decl &decl) {
  const auto [entry, isNew] = nodes_.try_emplace(&decl);
  Node &node = entry->second;
  if (!isNew || isPrecompiled(decl))
    return node;
  node.fault = damage_.of(decl).fault;
  if (node.fault != nullptr)
    return node;
  UseFinder finder(decl);
  node.uses.assign(finder.uses.begin(), finder.uses.end());
  if (finder.sawError)
    node.fault = &first_;
  else if (finder.callsThroughPointer)
    node.fault = anyTarget_;
  return node;
}

const Fault *Reach::faultOf(const clang::Decl &root) {
  if (damage_.ofEverything() != nullptr)
    return damage_.ofEverything();
  llvm::SetVector<const clang::Decl *> seen;
  seen.insert(root.getCanonicalDecl());
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (sound_.contains(seen[next]))
      continue;
    const Node &node = nodeOf(*seen[next]);
    if (node.fault != nullptr)
      return node.fault;
    seen.insert_range(node.uses);
  }
  sound_.insert_range(seen);
  return nullptr;
}

} // namespace lockstep::frontend

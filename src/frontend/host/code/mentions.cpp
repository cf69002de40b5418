#include "frontend/host/code/mentions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>

namespace lockstep::frontend::host {
using llvm::dyn_cast;
using llvm::isa;
namespace {

bool launchesItsArgument(llvm::StringRef name) {
  return name.starts_with("cudaLaunch") || name.starts_with("cuLaunch") ||
         name.contains("KernelNode") || name == "cudaGraphAddNode";
}

class Walker {
public:
  explicit Walker(Mentions &found) : found_(found) {}

  void walk(const clang::Stmt *code) {
    waiting_.push_back(code);
    while (!waiting_.empty())
      if (const clang::Stmt *next = waiting_.pop_back_val()) {
        ++found_.size;
        noteFlow(*next);
        noteCallees(*next);
        if (!visitsOwnParts(*next))
          llvm::append_range(waiting_, next->children());
      }
  }

private:
  void note(const clang::FunctionDecl *function) {
    if (function == nullptr)
      return;
    found_.functions.insert(function->getCanonicalDecl());
    found_.hasStrangeFlow |= function->hasAttr<clang::ReturnsTwiceAttr>();
    found_.launchesThroughPointer |= launchesItsArgument(libraryName(*function));
  }

  void note(const clang::ValueDecl *decl, bool isOnlyRead) {
    if (const auto *function = dyn_cast<clang::FunctionDecl>(decl))
      note(function);
    else if (isa<clang::VarDecl, clang::BindingDecl>(decl))
      (isOnlyRead ? found_.read : found_.exposed).insert(decl);
  }

  void noteFlow(const clang::Stmt &code) {
    found_.loops +=
        isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(code);
    found_.jumps |= isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt, clang::GotoStmt,
                        clang::SwitchCase>(code);
    found_.hasStrangeFlow |=
        isa<clang::IndirectGotoStmt, clang::AddrLabelExpr, clang::CoroutineBodyStmt>(code);
    found_.usesThis |= isa<clang::CXXThisExpr>(code);
    if (const auto *jump = dyn_cast<clang::GotoStmt>(&code))
      found_.gotos.push_back(jump);
  }

  void noteCallees(const clang::Stmt &code) {
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(&code)) {
      note(name->getDecl(), false);
    } else if (const auto *member = dyn_cast<clang::MemberExpr>(&code)) {
      note(member->getMemberDecl(), false);
    } else if (const auto *construct = dyn_cast<clang::CXXConstructExpr>(&code)) {
      note(construct->getConstructor());
    } else if (const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&code)) {
      note(inherited->getConstructor());
    } else if (const auto *allocation = dyn_cast<clang::CXXNewExpr>(&code)) {
      note(allocation->getOperatorNew());
    } else if (const auto *release = dyn_cast<clang::CXXDeleteExpr>(&code)) {
      note(release->getOperatorDelete());
    } else if (const auto *call = dyn_cast<clang::CallExpr>(&code);
               call != nullptr && call->getDirectCallee() == nullptr) {
      found_.callsThroughPointer = true;
      found_.launchesThroughPointer |= isa<clang::CUDAKernelCallExpr>(call);
    }
  }

  void noteLocal(const clang::Decl &decl) {
    found_.hasStrangeFlow |= decl.hasAttr<clang::CleanupAttr>();
    if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&decl))
      found_.inner.push_back(method);
    if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&decl))
      for (const clang::Decl *member : record->decls())
        noteLocal(*member);
    if (const auto *parts = dyn_cast<clang::DecompositionDecl>(&decl))
      for (const clang::BindingDecl *binding : parts->bindings())
        if (const clang::VarDecl *holder = binding->getHoldingVar())
          waiting_.push_back(holder->getInit());
  }

  /// For code whose parts are not simply its children.
  bool visitsOwnParts(const clang::Stmt &code) {
    if (const auto *cast = dyn_cast<clang::ImplicitCastExpr>(&code);
        cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue) {
      const auto *name = dyn_cast<clang::DeclRefExpr>(cast->getSubExpr()->IgnoreParens());
      if (name != nullptr)
        note(name->getDecl(), true);
      return name != nullptr;
    }
    if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&code)) {
      found_.inner.push_back(lambda->getCallOperator());
      llvm::append_range(waiting_, lambda->capture_inits());
      return true;
    }
    if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&code))
      waiting_.push_back(argument->getExpr());
    else if (const auto *member = dyn_cast<clang::CXXDefaultInitExpr>(&code))
      waiting_.push_back(member->getExpr());
    else if (const auto *list = dyn_cast<clang::InitListExpr>(&code))
      waiting_.push_back(list->getArrayFiller());
    else if (const auto *loop = dyn_cast<clang::ArrayInitLoopExpr>(&code))
      waiting_.push_back(loop->getCommonExpr()->getSourceExpr());
    else if (const auto *declarations = dyn_cast<clang::DeclStmt>(&code))
      for (const clang::Decl *decl : declarations->decls())
        noteLocal(*decl);
    return isa<clang::UnaryExprOrTypeTraitExpr>(code);
  }

  Mentions &found_;
  llvm::SmallVector<const clang::Stmt *, 64> waiting_;
};

} // namespace

void Mentions::add(const clang::Stmt *code) { Walker(*this).walk(code); }

Mentions mentionsIn(const clang::FunctionDecl &definition) {
  Mentions found;
  found.add(definition.getBody());
  if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&definition))
    for (const clang::CXXCtorInitializer *initialiser : constructor->inits())
      found.add(initialiser->getInit());
  // The function that a lambda converts to has its body only in the generated code.
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&definition);
      method != nullptr && method->isLambdaStaticInvoker()) {
    found.hasStrangeFlow = true;
    for (const clang::FunctionDecl *body : bodiesOf(*method->getParent()))
      found.functions.insert(body->getCanonicalDecl());
  }
  return found;
}

std::vector<const clang::FunctionDecl *> bodiesOf(const clang::CXXRecordDecl &closure) {
  if (const clang::FunctionTemplateDecl *generic = closure.getDependentLambdaCallOperator())
    return {generic->spec_begin(), generic->spec_end()};
  return {closure.getLambdaCallOperator()};
}

llvm::StringRef libraryName(const clang::FunctionDecl &function) {
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  const bool isOfLibrary = function.getBuiltinID() != 0 ||
                           sources.isInSystemHeader(function.getCanonicalDecl()->getLocation());
  return isOfLibrary && function.getIdentifier() != nullptr ? function.getName() : "";
}

} // namespace lockstep::frontend::host

#include "frontend/host/code/strays.h"

#include "frontend/recovery/wreck.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace lockstep::frontend::host {
using llvm::dyn_cast;
using llvm::isa;
namespace {

namespace tok = clang::tok;

/// The places of the names and jumps that the interpreter will come across.
class Accounted : public clang::ConstDynamicRecursiveASTVisitor {
public:
  llvm::DenseSet<clang::SourceLocation> places;

  bool TraverseStmt(const clang::Stmt *code) override {
    const auto *expr = llvm::dyn_cast_or_null<clang::Expr>(code);
    return (expr != nullptr && expr->containsErrors()) ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseStmt(code);
  }
  bool VisitNamedDecl(const clang::NamedDecl *decl) override {
    return decl->isInvalidDecl() && isa<clang::VarDecl>(decl) ? true : see(decl->getLocation());
  }
  bool TraverseVarDecl(const clang::VarDecl *variable) override {
    return variable->isInvalidDecl() ||
           clang::ConstDynamicRecursiveASTVisitor::TraverseVarDecl(variable);
  }
  bool VisitStmt(const clang::Stmt *code) override {
    if (const auto *name = dyn_cast<clang::DeclRefExpr>(code))
      see(name->getLocation());
    else if (const auto *member = dyn_cast<clang::MemberExpr>(code))
      see(member->getMemberLoc());
    else if (const auto *overloaded = dyn_cast<clang::OverloadExpr>(code))
      see(overloaded->getNameLoc());
    else if (const auto *dependent = dyn_cast<clang::CXXDependentScopeMemberExpr>(code))
      see(dependent->getMemberLoc());
    else if (!isa<clang::Expr, clang::NullStmt, clang::DeclStmt>(code))
      see(code->getBeginLoc());
    return true;
  }

private:
  bool see(clang::SourceLocation place) {
    if (place.isValid())
      places.insert(place);
    return true;
  }
};

/// Finds the types of the objects that some code can get hold of.
class TypeFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit TypeFinder(llvm::DenseSet<const clang::Decl *> &found) : found_(found) {}

  bool VisitValueDecl(const clang::ValueDecl *decl) override {
    if (const auto *method = dyn_cast<clang::CXXMethodDecl>(decl))
      add(method->getParent());
    add(decl->getType());
    return true;
  }
  bool VisitExpr(const clang::Expr *expr) override {
    add(expr->getType());
    return true;
  }

private:
  void add(clang::QualType type) {
    if (type.isNull())
      return;
    const clang::Type *element = type->getBaseElementTypeUnsafe();
    add(element->getPointeeType());
    add(element->getAsTagDecl());
  }
  void add(const clang::TagDecl *type) {
    if (type == nullptr || !found_.insert(type->getCanonicalDecl()).second)
      return;
    const auto *record = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(type->getDefinition());
    if (record == nullptr)
      return;
    for (const clang::CXXBaseSpecifier &base : record->bases())
      add(base.getType());
    for (const clang::FieldDecl *field : record->fields())
      add(field->getType());
  }

  llvm::DenseSet<const clang::Decl *> &found_;
};

bool isAmong(tok::TokenKind kind, std::initializer_list<tok::TokenKind> kinds) {
  return llvm::is_contained(kinds, kind);
}

/// These have C interfaces, which cannot take a reference.
bool isOfCLibrary(const clang::IdentifierInfo *name) {
  return name != nullptr &&
         llvm::any_of(std::array{"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse",
                                 "nccl", "npp", "nvjpeg", "nvtx", "MPI_"},
                      [&](const char *start) { return name->getName().starts_with(start); });
}

/// Whether the name at an index, if it is that of a scalar, gives only its value. `callee` stands
/// before the innermost open parenthesis.
bool isOnlyRead(const TokenLog &tokens, std::size_t index, const clang::IdentifierInfo *callee) {
  if (index == 0 || index + 1 >= tokens.size())
    return false;
  const tok::TokenKind before = tokens[index - 1].kind;
  const tok::TokenKind after = tokens[index + 1].kind;
  const auto isArithmetic = [](tok::TokenKind kind) {
    return isAmong(kind, {tok::star, tok::slash, tok::percent, tok::plus, tok::minus});
  };
  const bool startsOperand = isArithmetic(before) || isAmong(before, {tok::l_paren, tok::comma});
  const bool endsOperand = isArithmetic(after) || isAmong(after, {tok::r_paren, tok::comma});
  return startsOperand && endsOperand &&
         (isArithmetic(before) || isArithmetic(after) || isOfCLibrary(callee));
}

/// Unless there is an error in it, an instance has either all that its template has, or no body.
bool hasAllInstances(const clang::FunctionDecl &function) {
  const clang::FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  if (generic == nullptr || function.getDeclContext()->isDependentContext())
    return !function.isTemplated();
  return llvm::all_of(generic->specializations(), [](const clang::FunctionDecl *instance) {
    return !instance->isUsed() || (instance->hasBody() && !instance->isInvalidDecl());
  });
}

/// The statements around such an error may not nest as they seem to: `REPEAT(3) { ... }` looks
/// like a call and a block if the macro is missing.
bool hasSyntaxError(const clang::FunctionDecl &function, std::span<const Fault> faults) {
  const clang::SourceManager &sources = function.getASTContext().getSourceManager();
  const clang::CharSourceRange text = sources.getExpansionRange(function.getSourceRange());
  return text.isValid() && llvm::any_of(faults, [&](const Fault &fault) {
           return fault.isSyntax && fault.location.isValid() &&
                  sources.isPointWithin(sources.getExpansionLoc(fault.location), text.getBegin(),
                                        text.getEnd());
         });
}

Strays::Names straysOf(const Unit &unit, const TokenLog &tokens) {
  Accounted accounted;
  if (unit.decl != nullptr && !unit.decl->isInvalidDecl())
    accounted.TraverseDecl(unit.decl);
  Strays::Names names{.isDamaged = true};
  std::vector<const clang::IdentifierInfo *> callees = {nullptr};
  unit.forEachToken([&](std::size_t index) {
    const TokenLog::Token &token = tokens[index];
    if (isAmong(token.kind, {tok::l_paren, tok::l_brace}))
      callees.push_back(index > 0 && token.kind == tok::l_paren ? tokens[index - 1].name : nullptr);
    else if (isAmong(token.kind, {tok::r_paren, tok::r_brace}) && callees.size() > 1)
      callees.pop_back();
    if (accounted.places.contains(token.location))
      return;
    names.hasJump |=
        isAmong(token.kind, {tok::kw_return, tok::kw_break, tok::kw_continue, tok::kw_goto,
                             tok::kw_case, tok::kw_default, tok::kw_catch});
    if (token.name == nullptr)
      return;
    names.all.insert(token.name);
    if (!isOnlyRead(tokens, index, callees.back()))
      names.changed.insert(token.name);
  });
  return names;
}

} // namespace

Strays::Strays(const Wreck *wreck, llvm::StringSet<> skipped)
    : wreck_(wreck), anywhere_(std::move(skipped)) {
  if (wreck == nullptr)
    return;
  TypeFinder finder(types_);
  llvm::DenseSet<const clang::Decl *> failedTemplates;
  for (const Fault &fault : wreck->faults)
    for (const clang::Decl *instance : fault.instances)
      if (const auto *function = dyn_cast<clang::FunctionDecl>(instance))
        failedTemplates.insert(patternOf(*function).getCanonicalDecl());
  for (const Unit &unit : wreck->units) {
    const clang::Decl *decl = unit.decl != nullptr ? unit.decl->getCanonicalDecl() : nullptr;
    const bool hasFailed = failedTemplates.contains(decl);
    if (unit.inSystemHeader || (!hasFailed && !wreck->damage.of(unit).drops))
      continue;
    // The tree of a template does not show what a failed instance lacks.
    Unit text = unit;
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(unit.decl);
    if (hasFailed || (function != nullptr && !hasAllInstances(*function)))
      text.decl = nullptr;
    Names names = straysOf(text, wreck->tokens);
    finder.TraverseDecl(unit.decl);
    if (const auto *generic =
            function != nullptr ? function->getDescribedFunctionTemplate() : nullptr)
      for (const clang::FunctionDecl *instance : generic->specializations())
        finder.TraverseDecl(instance);
    for (const clang::IdentifierInfo *name : names.all)
      if (function == nullptr || name != function->getIdentifier())
        anywhere_.insert(name->getName());
    if (function != nullptr && function->doesThisDeclarationHaveABody())
      byFunction_[decl] = text.decl != nullptr && !hasSyntaxError(*function, wreck->faults)
                              ? std::move(names)
                              : lost_;
  }
  for (const Unit &unit : wreck->units)
    if (const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(unit.decl);
        variable != nullptr && mayName(variable->getName()))
      finder.VisitValueDecl(variable);
}

bool Strays::mayCall(const clang::FunctionDecl &function) const {
  if (function.getIdentifier() != nullptr)
    return mayName(function.getName());
  const auto isAtHand = [&](const clang::TagDecl *type) {
    return type != nullptr &&
           (types_.contains(type->getCanonicalDecl()) || mayName(type->getName()));
  };
  // A local lambda is reached only through its variable.
  if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&function))
    return isAtHand(method->getParent()) &&
           (!method->getParent()->isLambda() || method->getParent()->isLocalClass() == nullptr);
  return llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl *parameter) {
    return isAtHand(parameter->getType().getNonReferenceType()->getAsTagDecl());
  });
}

const Strays::Names &Strays::in(const clang::FunctionDecl &function) const {
  if (wreck_ == nullptr)
    return none_;
  // A lambda, or a method of a local class, is part of the text of the function around it.
  for (const clang::DeclContext *scope = &function; scope != nullptr; scope = scope->getParent())
    if (const auto *around = dyn_cast<clang::FunctionDecl>(scope)) {
      if (const auto found = byFunction_.find(patternOf(*around).getCanonicalDecl());
          found != byFunction_.end())
        return found->second;
      if (wreck_->damage.of(*around).drops)
        return lost_;
    }
  return none_;
}

} // namespace lockstep::frontend::host

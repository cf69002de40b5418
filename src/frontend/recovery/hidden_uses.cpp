#include "frontend/recovery/hidden_uses.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/SetVector.h>

namespace lockstep::frontend {
namespace {

using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
namespace tok = clang::tok;
using Locations = llvm::DenseSet<clang::SourceLocation>;

/// Finds the names that Clang resolved to a declaration.
class ResolvedNames : public clang::ConstDynamicRecursiveASTVisitor {
public:
  Locations found;

  explicit ResolvedNames(const clang::Decl &decl) {
    ShouldVisitTemplateInstantiations = true;
    TraverseDecl(&decl);
  }
  bool VisitNamedDecl(const clang::NamedDecl *decl) override { return see(decl->getLocation()); }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *use) override { return see(use->getLocation()); }
  bool VisitMemberExpr(const clang::MemberExpr *use) override { return see(use->getMemberLoc()); }

private:
  bool see(clang::SourceLocation location) {
    if (location.isValid())
      found.insert(location);
    return true;
  }
};

/// Code that uses a constructor or an operator of a class names the class.
const clang::IdentifierInfo *nameInUses(const clang::FunctionDecl &function) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr && method->getIdentifier() == nullptr
             ? method->getParent()->getIdentifier()
             : function.getIdentifier();
}

class Finder {
public:
  Finder(std::span<const Fault> faults, const std::vector<Unit> &units, TokenLog &tokens,
         const Damage &damage)
      : units_(units), tokens_(tokens), damage_(damage) {
    findLeads();
    llvm::DenseMap<const clang::Decl *, std::vector<const clang::FunctionDecl *>> instances;
    for (const Fault &fault : faults)
      for (const clang::Decl *instance : fault.instances)
        if (const auto *function = dyn_cast<clang::FunctionDecl>(instance))
          instances[&patternOf(*function)].push_back(function);
    for (const Unit &unit : units) {
      if (unit.inSystemHeader)
        continue;
      for (const clang::FunctionDecl *instance : instances.lookup(unit.decl))
        findUses(unit, instance, damage.of(*instance));
      if (damage.of(unit).fault != nullptr)
        inspect(unit);
    }
  }

  HiddenUses take() && { return std::move(hidden_); }

private:
  /// The name of a kernel leads to it, and so does that of a function template which has a lead.
  void findLeads() {
    for (bool changed = true; std::exchange(changed, false);)
      for (const Unit &unit : units_) {
        const auto *function = dyn_cast_or_null<clang::FunctionDecl>(unit.decl);
        if (function == nullptr || unit.inSystemHeader || nameInUses(*function) == nullptr)
          continue;
        Kernels kernels;
        if (function->hasAttr<clang::CUDAGlobalAttr>())
          kernels.insert(function->getCanonicalDecl());
        else if (function->isTemplated())
          unit.forEachToken([&](std::size_t index) {
            if (const auto lead = leads_.find(tokens_[index].name); lead != leads_.end())
              kernels.insert_range(lead->second);
          });
        if (!kernels.empty())
          changed |= leads_[nameInUses(*function)].set_union(kernels);
      }
  }

  void inspect(const Unit &unit) {
    const Damage::Cause cause = damage_.of(unit);
    if (cause.drops)
      findLostKernels(unit, *cause.fault);
    if (unit.decl == nullptr || !unit.decl->isTemplated()) {
      findUses(unit, unit.decl, cause);
      return;
    }
    const auto *function = dyn_cast<clang::FunctionDecl>(unit.decl);
    if (function == nullptr || !cause.drops || function->hasAttr<clang::CUDAGlobalAttr>())
      return;
    if (const clang::FunctionTemplateDecl *generic = function->getDescribedFunctionTemplate()) {
      for (const clang::FunctionDecl *instance : generic->specializations())
        if (instance->isTemplateInstantiation() && instance->isUsed())
          findUses(unit, instance, cause);
    } else {
      findUses(unit, nullptr, cause);
    }
  }

  /// `tree` is what Clang made of the unit's text.
  void findUses(const Unit &unit, const clang::Decl *tree, Damage::Cause cause) {
    std::optional<Locations> resolved;
    unit.forEachToken([&](std::size_t index) {
      const auto lead = leads_.find(tokens_[index].name);
      if (lead == leads_.end())
        return;
      if (!resolved)
        resolved = tree != nullptr ? ResolvedNames(*tree).found : Locations();
      const clang::SourceLocation location = tokens_[index].location;
      if ((cause.drops && !resolved->contains(location)) || hasDamagedArguments(index))
        for (const clang::Decl *kernel : lead->second)
          hidden_.uses.try_emplace(kernel, HiddenUses::Place{location, cause.fault});
    });
  }

  /// Then the instance that Clang made may not be the one that was meant.
  [[nodiscard]] bool hasDamagedArguments(std::size_t name) const {
    if (name + 1 == tokens_.size() || tokens_[name + 1].kind != tok::less)
      return false;
    for (std::size_t index = name + 1; index < tokens_.size(); ++index) {
      const tok::TokenKind kind = tokens_[index].kind;
      if (kind == tok::semi || kind == tok::lesslessless ||
          (kind == tok::l_paren && tokens_[index - 1].kind == tok::greater))
        break;
      if (damage_.ofName(tokens_[index].name).fault != nullptr)
        return true;
    }
    return false;
  }

  void findLostKernels(const Unit &unit, const Fault &fault) {
    const auto *function = dyn_cast_or_null<clang::FunctionDecl>(unit.decl);
    const bool isPrototype =
        unit.span.end < tokens_.size() && tokens_[unit.span.end].kind == tok::semi;
    bool isOwn = function != nullptr && function->hasAttr<clang::CUDAGlobalAttr>() &&
                 (isPrototype || function->doesThisDeclarationHaveABody());
    unit.forEachToken([&](std::size_t index) {
      // `__global__` stands for `__attribute__((global))`.
      const TokenLog::Token &token = tokens_[index];
      if (token.name != nullptr && token.name->isStr("global") && index >= 3 &&
          tokens_[index - 3].kind == tok::kw___attribute && !std::exchange(isOwn, false))
        hidden_.lostKernels.push_back({token.location, &fault});
    });
  }

  using Kernels = llvm::SmallSetVector<const clang::Decl *, 2>;

  const std::vector<Unit> &units_;
  TokenLog &tokens_;
  const Damage &damage_;
  llvm::DenseMap<const clang::IdentifierInfo *, Kernels> leads_;
  HiddenUses hidden_;
};

} // namespace

HiddenUses findHiddenUses(std::span<const Fault> faults, const std::vector<Unit> &units,
                          TokenLog &tokens, const Damage &damage) {
  return Finder(faults, units, tokens, damage).take();
}

} // namespace lockstep::frontend

#include "frontend/recovery/outline.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

#include <algorithm>

namespace lockstep::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

class Outliner {
public:
  Outliner(const clang::DeclContext &file, TokenLog &tokens)
      : sources_(file.getParentASTContext().getSourceManager()), tokens_(tokens) {
    addMembers(file);
    addGaps();
  }

  std::vector<Unit> take() && { return std::move(units_); }

private:
  /// Gives the spans of the units that it added.
  std::vector<Span> addMembers(const clang::DeclContext &context) {
    std::vector<Span> spans;
    for (const clang::Decl *outer : context.noload_decls()) {
      if (outer->isImplicit() || outer->isFromASTFile() || outer->getSourceRange().isInvalid())
        continue;
      if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(outer)) {
        addMembers(*llvm::cast<clang::DeclContext>(outer));
        continue;
      }
      const clang::Decl *decl = declaredBy(outer);
      if (context.isRecord() && !isa<clang::FunctionDecl, clang::RecordDecl>(decl))
        continue;
      Unit unit{
          .decl = decl,
          .span = {tokens_.indexOf(outer->getBeginLoc()), tokens_.indexOf(outer->getEndLoc()) + 1},
          .inSystemHeader = sources_.isInSystemHeader(outer->getLocation())};
      if (const auto *record = dyn_cast<clang::RecordDecl>(decl); record && isWritten(*record))
        unit.holes = addMembers(*record);
      // What has no name is part of the class around it.
      if (const auto *record = dyn_cast<clang::RecordDecl>(decl);
          record == nullptr || record->getIdentifier() != nullptr)
        spans.push_back(unit.span);
      units_.push_back(std::move(unit));
    }
    return spans;
  }

  static const clang::Decl *declaredBy(const clang::Decl *decl) {
    if (const auto *befriended = dyn_cast<clang::FriendDecl>(decl);
        befriended && befriended->getFriendDecl() != nullptr)
      decl = befriended->getFriendDecl();
    const auto *generic = dyn_cast<clang::TemplateDecl>(decl);
    return generic && generic->getTemplatedDecl() != nullptr ? generic->getTemplatedDecl() : decl;
  }

  static bool isWritten(const clang::RecordDecl &record) {
    const auto *instance = dyn_cast<clang::CXXRecordDecl>(&record);
    return instance == nullptr ||
           !clang::isTemplateInstantiation(instance->getTemplateSpecializationKind());
  }

  void addGaps() {
    std::ranges::stable_sort(units_, {}, [](const Unit &unit) { return unit.span.begin; });
    std::vector<Unit> all;
    std::size_t covered = 0;
    const auto addGap = [&](std::size_t end) {
      if (covered < end)
        all.push_back({.span = {covered, end},
                       .inSystemHeader = sources_.isInSystemHeader(tokens_[covered].location) &&
                                         sources_.isInSystemHeader(tokens_[end - 1].location)});
    };
    for (Unit &unit : units_) {
      addGap(unit.span.begin);
      covered = std::max(covered, unit.span.end);
      all.push_back(std::move(unit));
    }
    addGap(tokens_.size());
    units_ = std::move(all);
  }

  const clang::SourceManager &sources_;
  TokenLog &tokens_;
  std::vector<Unit> units_;
};

bool isLocal(const clang::Decl *decl) {
  const auto *variable = dyn_cast<clang::VarDecl>(decl);
  return isa<clang::FieldDecl, clang::NonTypeTemplateParmDecl, clang::TemplateTypeParmDecl>(decl) ||
         (variable != nullptr && variable->isLocalVarDeclOrParm());
}

class LocalNameFinder : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit LocalNameFinder(llvm::DenseSet<clang::SourceLocation> &found) : found_(found) {}

  bool VisitNamedDecl(const clang::NamedDecl *decl) override {
    return see(decl, decl->getLocation());
  }
  bool VisitDeclRefExpr(const clang::DeclRefExpr *use) override {
    return see(use->getDecl(), use->getLocation());
  }
  bool VisitMemberExpr(const clang::MemberExpr *use) override {
    return see(use->getMemberDecl(), use->getMemberLoc());
  }

private:
  bool see(const clang::Decl *decl, clang::SourceLocation location) {
    if (isLocal(decl) && !decl->isInvalidDecl() && location.isValid())
      found_.insert(location);
    return true;
  }

  llvm::DenseSet<clang::SourceLocation> &found_;
};

} // namespace

bool Unit::owns(std::size_t index) const {
  return span.contains(index) &&
         std::ranges::none_of(holes, [&](const Span &hole) { return hole.contains(index); });
}

void Unit::forEachToken(llvm::function_ref<void(std::size_t)> visit) const {
  std::size_t index = span.begin;
  for (const Span &hole : holes) {
    for (; index < std::min(hole.begin, span.end); ++index)
      visit(index);
    index = std::max(index, hole.end);
  }
  for (; index < span.end; ++index)
    visit(index);
}

std::vector<Unit> outline(const clang::DeclContext &file, TokenLog &tokens) {
  return Outliner(file, tokens).take();
}

llvm::DenseSet<clang::SourceLocation> localNames(const clang::Decl &decl) {
  llvm::DenseSet<clang::SourceLocation> found;
  const clang::Decl *generic = decl.getDescribedTemplate();
  LocalNameFinder(found).TraverseDecl(generic != nullptr ? generic : &decl);
  return found;
}

const clang::FunctionDecl &patternOf(const clang::FunctionDecl &function) {
  const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return pattern != nullptr ? *pattern : function;
}

} // namespace lockstep::frontend

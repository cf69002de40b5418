#include "frontend/host/code/catalogue.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace lockstep::frontend::host {
using llvm::dyn_cast;
using llvm::isa;
namespace {

bool isInSystemHeader(const clang::Decl &decl) {
  const clang::SourceManager &sources = decl.getASTContext().getSourceManager();
  return sources.isInSystemHeader(sources.getExpansionLoc(decl.getLocation()));
}

bool runsOnDeviceOnly(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDAGlobalAttr>() ||
         (function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAHostAttr>());
}

/// A library's own function cannot, but an instance of its template can.
bool mayNameUsersCode(const clang::FunctionDecl &function) {
  return !isInSystemHeader(function) ||
         (!function.isFromASTFile() && !runsOnDeviceOnly(function) &&
          (function.isTemplateInstantiation() || function.isImplicit()));
}

/// Whether each `goto` goes forward, to a statement at the top of the function.
bool jumpsOnlyForward(const Function &function) {
  const auto *body = dyn_cast<clang::CompoundStmt>(function.decl->getBody());
  const clang::SourceManager &sources = function.decl->getASTContext().getSourceManager();
  return llvm::all_of(function.mentions.gotos, [&](const clang::GotoStmt *jump) {
    const clang::LabelStmt *target = jump->getLabel()->getStmt();
    return body != nullptr && llvm::is_contained(body->body(), target) &&
           sources.isBeforeInTranslationUnit(jump->getGotoLoc(), target->getIdentLoc());
  });
}

bool isCalledImplicitly(const clang::FunctionDecl &function) {
  const auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
  return function.isMain() || isa<clang::CXXDestructorDecl>(function) ||
         (method != nullptr && method->isVirtual()) || runsOnDeviceOnly(function) ||
         function.hasAttr<clang::ConstructorAttr>() || function.hasAttr<clang::DestructorAttr>();
}

} // namespace

Catalogue::Catalogue(std::span<const clang::Decl *const> declarations, Trust &trust,
                     const Strays &strays, const Directives &directives)
    : trust_(trust), strays_(strays), directives_(directives) {
  for (const clang::Decl *decl : declarations)
    add(*decl);
  addMentioned(globals_);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < functions_.size(); ++i)
    addMentioned(functions_[i].mentions);
  findLaunchers();
  findEntries();
}

void Catalogue::add(const clang::Decl &decl) {
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl)) {
    if (!function->isTemplated() && mayNameUsersCode(*function))
      (*this)[*function];
    return;
  }
  if (isInSystemHeader(decl) || decl.isTemplated())
    return;
  if (const auto *variable = dyn_cast<clang::VarDecl>(&decl))
    globals_.add(variable->getInit());
  else if (const auto *friendship = dyn_cast<clang::FriendDecl>(&decl);
           friendship != nullptr && friendship->getFriendDecl() != nullptr)
    add(*friendship->getFriendDecl());
  else if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(decl))
    for (const clang::Decl *inner : llvm::cast<clang::DeclContext>(decl).decls())
      add(*inner);
}

void Catalogue::addMentioned(const Mentions &mentions) {
  for (const clang::FunctionDecl *function : mentions.inner)
    add(*function);
  for (const clang::FunctionDecl *function : mentions.functions)
    if (!function->isTemplated() && mayNameUsersCode(*function))
      (*this)[*function].isMentioned = true;
  for (const clang::ValueDecl *variable : mentions.exposed)
    exposed_.insert(variable->getCanonicalDecl());
  for (const auto *variables : {&mentions.read, &mentions.exposed})
    for (const clang::ValueDecl *variable : *variables)
      addInstance(*variable);
}

/// The instances of variable templates and of static members are not among the file's declarations.
void Catalogue::addInstance(const clang::ValueDecl &decl) {
  const auto *variable = dyn_cast<clang::VarDecl>(&decl);
  if (variable == nullptr ||
      !clang::isTemplateInstantiation(variable->getTemplateSpecializationKind()) ||
      (variable->isConstexpr() && variable->getType()->isArithmeticType()) ||
      !instances_.insert(variable->getCanonicalDecl()).second)
    return;
  Mentions value;
  value.add(variable->getAnyInitializer());
  globals_.functions.insert_range(value.functions);
  addMentioned(value);
}

Function &Catalogue::operator[](const clang::FunctionDecl &decl) {
  Function *&known = known_[decl.getCanonicalDecl()];
  if (known != nullptr)
    return *known;
  const clang::FunctionDecl *definition = &decl;
  const bool hasBody = decl.getBody(definition) != nullptr && !definition->isTemplated();
  const bool isSystem = isInSystemHeader(*definition);
  known = &functions_.emplace_back(
      functions_.size(), definition, hasBody ? mentionsIn(*definition) : Mentions(), hasBody,
      isSystem, !isSystem && definition->hasAttr<clang::CUDAGlobalAttr>());
  if (hasBody)
    known->parallel = directives_.statementsIn(*definition);
  return *known;
}

bool Catalogue::leadsToLaunch(const Mentions &mentions) {
  return mentions.launchesThroughPointer ||
         llvm::any_of(mentions.functions, [&](const clang::FunctionDecl *decl) {
           const Function *function = known_.lookup(decl);
           return function != nullptr && (function->isKernel || function->leadsToLaunch);
         });
}

void Catalogue::findLaunchers() {
  std::vector<std::vector<Function *>> mentioners(functions_.size());
  std::vector<const Function *> waiting;
  for (Function &function : functions_) {
    for (const clang::FunctionDecl *decl : function.mentions.functions)
      if (const Function *mentioned = known_.lookup(decl))
        mentioners[mentioned->number].push_back(&function);
    function.leadsToLaunch = function.mentions.launchesThroughPointer && !function.isInSystemHeader;
    if (function.isKernel || function.leadsToLaunch)
      waiting.push_back(&function);
  }
  while (!waiting.empty()) {
    const Function *next = waiting.back();
    waiting.pop_back();
    for (Function *mentioner : mentioners[next->number])
      if (!std::exchange(mentioner->leadsToLaunch, true))
        waiting.push_back(mentioner);
  }
}

void Catalogue::findEntries() {
  const bool isProgram = llvm::any_of(functions_, [](const Function &function) {
    return function.hasBody && function.decl->isMain();
  });
  for (Function &function : functions_) {
    if (!function.leadsToLaunch)
      continue;
    const clang::GVALinkage linkage =
        function.decl->getASTContext().GetGVALinkageForFunction(function.decl);
    const bool isExported =
        function.decl->isExternallyVisible() &&
        (linkage == clang::GVA_StrongExternal || linkage == clang::GVA_StrongODR);
    function.isEntry =
        !function.isMentioned || (isExported && !isProgram) || isCalledImplicitly(*function.decl);
  }
}

bool Catalogue::canFollow(const Function &function) {
  return function.hasBody && !function.mentions.hasStrangeFlow && !function.decl->isVariadic() &&
         !runsOnDeviceOnly(*function.decl) && jumpsOnlyForward(function) &&
         !strays_.in(*function.decl).hasJump && !mayDiffer(*function.decl);
}

bool Catalogue::neverChanges(const clang::VarDecl &variable) const {
  return !variable.isExternallyVisible() && variable.getType()->isIntegralOrEnumerationType() &&
         !variable.getType().isVolatileQualified() && !variable.hasAttrs() &&
         !exposed_.contains(variable.getCanonicalDecl()) && !strays_.mayName(variable.getName());
}

const std::vector<const clang::VarDecl *> &Catalogue::changedBy(const Function &kernel) {
  const auto [entry, isNew] = changed_.try_emplace(&kernel);
  if (!isNew)
    return entry->second;
  llvm::SetVector<const clang::VarDecl *> variables;
  llvm::SetVector<const Function *> reached;
  reached.insert(&kernel);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Mentions &mentions = reached[i]->mentions;
    for (const clang::ValueDecl *decl : mentions.exposed)
      if (const auto *variable = dyn_cast<clang::VarDecl>(decl);
          variable != nullptr && variable->hasGlobalStorage() && !variable->isInvalidDecl() &&
          !variable->hasAttr<clang::CUDASharedAttr>() && !variable->getType().isConstQualified())
        variables.insert(variable->getCanonicalDecl());
    for (const clang::FunctionDecl *callee : mentions.functions)
      if (libraryName(*callee).empty())
        reached.insert(&(*this)[*callee]);
  }
  return entry->second = {variables.begin(), variables.end()};
}

} // namespace lockstep::frontend::host

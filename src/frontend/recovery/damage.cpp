#include "frontend/recovery/damage.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

#include <optional>

namespace lockstep::frontend {
namespace {

using llvm::dyn_cast;
namespace tok = clang::tok;

/// Keeps the first cause, unless a later one drops code and it does not.
bool worsen(Damage::Cause &known, Damage::Cause cause) {
  if (cause.fault == nullptr || (known.fault != nullptr && (known.drops || !cause.drops)))
    return false;
  known = cause;
  return true;
}

/// Whether the body decides what a use of the function means to the compiler.
bool bodyMatters(const clang::FunctionDecl &function) {
  return function.isConstexpr() || function.getDeclaredReturnType()->getContainedAutoType();
}

} // namespace

bool isForDevice(const clang::FunctionDecl &function) {
  return function.hasAttr<clang::CUDADeviceAttr>() || function.isConstexpr();
}

Damage::Damage(std::span<const Fault> faults, const std::vector<Unit> &units, TokenLog &tokens)
    : faults_(faults), units_(units), tokens_(tokens), unitCauses_(units.size()) {
  for (const Fault &fault : faults)
    place(fault);
  spread();
  for (std::size_t unit = 0; unit < units.size(); ++unit)
    if (units[unit].decl != nullptr && units[unit].decl->isInvalidDecl())
      mark(unit, {of(*units[unit].decl).fault, true}, units[unit].span.begin);
  spread();
}

Damage::Cause Damage::of(const clang::Decl &decl) const {
  const clang::Decl *pattern = nullptr;
  if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl))
    pattern = &patternOf(*function);
  else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&decl))
    pattern = record->getTemplateInstantiationPattern();
  else if (const auto *variable = dyn_cast<clang::VarDecl>(&decl))
    pattern = variable->getTemplateInstantiationPattern();
  Cause cause = decls_.lookup(decl.getCanonicalDecl());
  if (pattern != nullptr)
    worsen(cause, decls_.lookup(pattern->getCanonicalDecl()));
  if (decl.isInvalidDecl())
    cause = {cause.fault != nullptr ? cause.fault : faults_.data(), true};
  return cause;
}

void Damage::place(const Fault &fault) {
  if (const auto *standIn = llvm::dyn_cast_or_null<clang::TypedefNameDecl>(fault.standIn)) {
    markName(standIn->getIdentifier(), {&fault, false}, fault.inSystemHeader);
    worsen(decls_[standIn->getUnderlyingType()->getAsTagDecl()->getCanonicalDecl()],
           {&fault, false});
    return;
  }
  for (const clang::Decl *instance : fault.instances)
    markInstance(*instance, fault);
  if (fault.location.isInvalid())
    return;
  const Cause cause{&fault, true};
  const std::size_t token = tokens_.indexOf(fault.location);
  const auto endsSentence = [&](std::size_t index) {
    return tokens_[index].kind == tok::semi || tokens_[index].kind == tok::r_brace;
  };
  // The parser gives up a declaration at any point, and takes up again at any other. What follows
  // may be a part of it, so damage goes as far as the next `;` or `}` on each side.
  Span around{token, token + 1};
  while (around.begin > 0 && !endsSentence(around.begin - 1))
    --around.begin;
  while (around.end < tokens_.size() && !endsSentence(around.end - 1))
    ++around.end;
  std::size_t end = 0;
  for (std::size_t index = 0; index < units_.size(); ++index) {
    const Unit &unit = units_[index];
    const bool isNear =
        unit.span.begin < around.end && around.begin < unit.span.end && !unit.span.contains(token);
    // To recover, it may also have skipped what comes next.
    const bool isSkipped = unit.decl == nullptr && end != 0 && unit.span.begin == end;
    if (!unit.owns(token) && !isNear && !isSkipped)
      continue;
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(unit.decl);
    if (function == nullptr || function->isInvalidDecl() || !function->hasBody())
      end = std::max(end, unit.span.end);
    if (unit.decl == nullptr)
      markGap(index, cause);
    else
      mark(index, cause, unit.owns(token) ? token : unit.span.begin);
  }
}

void Damage::markInstance(const clang::Decl &instance, const Fault &fault) {
  if (llvm::isa<clang::FunctionTemplateDecl>(instance))
    return;
  worsen(decls_[instance.getCanonicalDecl()], {&fault, true});
  const auto *named = dyn_cast<clang::NamedDecl>(&instance);
  const auto *function = dyn_cast<clang::FunctionDecl>(&instance);
  if (named != nullptr && (function == nullptr || bodyMatters(*function) ||
                           (function->isInvalidDecl() && isForDevice(*function))))
    markName(named->getIdentifier(), {&fault, true}, false);
}

/// Any name outside brackets may be one that a lost overload or specialisation has.
void Damage::markGap(std::size_t gap, Cause cause) {
  const Unit &unit = units_[gap];
  worsen(unitCauses_[gap], cause);
  int depth = 0;
  for (std::size_t index = unit.span.begin; index < unit.span.end; ++index) {
    const TokenLog::Token &token = tokens_[index];
    if (token.kind == tok::l_paren || token.kind == tok::l_brace)
      ++depth;
    else if (token.kind == tok::r_paren || token.kind == tok::r_brace)
      depth = std::max(depth - 1, 0);
    else if (depth == 0 && token.kind == tok::kw_operator)
      everything_ = cause.fault;
    else if (depth == 0)
      markName(token.name, cause, unit.inSystemHeader);
  }
}

void Damage::mark(std::size_t unit, Cause cause, std::size_t token) {
  worsen(unitCauses_[unit], cause);
  const clang::Decl *decl = units_[unit].decl;
  if (decl == nullptr)
    return;
  worsen(decls_[decl->getCanonicalDecl()], cause);
  // One that fails outside any function says that the file is not meant to be built this way.
  if (const auto *assertion = dyn_cast<clang::StaticAssertDecl>(decl);
      assertion != nullptr && assertion->isFailed() &&
      !assertion->getAssertExpr()->containsErrors())
    everything_ = cause.fault;
  const bool isSystem = units_[unit].inSystemHeader;
  if (const auto *function = dyn_cast<clang::FunctionDecl>(decl))
    markFunction(*function, cause, token, isSystem);
  else if (const auto *named = dyn_cast<clang::NamedDecl>(decl))
    markName(named->getIdentifier(), cause, isSystem);
  if (const auto *enumeration = dyn_cast<clang::EnumDecl>(decl))
    for (const clang::EnumConstantDecl *constant : enumeration->enumerators())
      markName(constant->getIdentifier(), cause, isSystem);
}

/// A call to a function with a damaged body is in the tree. With a damaged signature, a call may
/// be missing or go to another overload.
void Damage::markFunction(const clang::FunctionDecl &function, Cause cause, std::size_t token,
                          bool isSystem) {
  const clang::Stmt *body = function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
  const bool inBody = body != nullptr && token >= tokens_.indexOf(body->getBeginLoc());
  if (!function.isInvalidDecl() && !bodyMatters(function) && (inBody || !isForDevice(function)))
    return;
  if (function.getIdentifier() != nullptr) {
    markName(function.getIdentifier(), cause, isSystem);
  } else if (!isForDevice(function)) {
    return;
  } else if (const auto *method = dyn_cast<clang::CXXMethodDecl>(&function)) {
    worsen(decls_[method->getParent()->getCanonicalDecl()], cause);
    markName(method->getParent()->getIdentifier(), cause, isSystem);
  } else {
    everything_ = cause.fault;
  }
}

void Damage::markName(const clang::IdentifierInfo *name, Cause cause, bool reachesSystemHeaders) {
  if (name == nullptr)
    return;
  Name &known = names_[name];
  changed_ |= worsen(known.cause, cause) || (reachesSystemHeaders && !known.reachesSystemHeaders);
  known.reachesSystemHeaders |= reachesSystemHeaders;
  anySystemName_ |= reachesSystemHeaders;
}

void Damage::spread() {
  while (std::exchange(changed_, false))
    for (std::size_t unit = 0; unit < units_.size(); ++unit)
      if (anySystemName_ || !units_[unit].inSystemHeader)
        scan(unit);
}

void Damage::scan(std::size_t unit) {
  const Unit &text = units_[unit];
  std::optional<llvm::DenseSet<clang::SourceLocation>> locals;
  text.forEachToken([&](std::size_t index) {
    const TokenLog::Token &token = tokens_[index];
    if (token.name == nullptr)
      return;
    const Name name = names_.lookup(token.name);
    if (name.cause.fault == nullptr || (text.inSystemHeader && !name.reachesSystemHeaders))
      return;
    if (!locals)
      locals = text.decl != nullptr ? localNames(*text.decl) : decltype(locals)::value_type();
    if (!locals->contains(token.location))
      mark(unit, name.cause, index);
  });
}

} // namespace lockstep::frontend

#include "frontend/source/device_variables.h"

#include "frontend/normalise/emitter.h"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace lockstep::frontend {
namespace {

using namespace llvm;

constexpr const char *unnamedMark = "lockstep.unnamed";
constexpr const char *tableMark = "lockstep.table";
/// In bytes. A larger variable holds data, such as a histogram, that earlier launches may have
/// left.
constexpr std::uint64_t largestSignal = 8;

/// Whether some use of the pointer, or of one that is derived from it, satisfies the predicate.
bool anyUse(const Value &pointer, function_ref<bool(const Use &)> holds) {
  return any_of(pointer.uses(), [&](const Use &use) {
    const User *user = use.getUser();
    return isa<GEPOperator, AddrSpaceCastOperator>(user) ? anyUse(*user, holds) : holds(use);
  });
}

bool mayWrite(const Use &use) {
  const User *user = use.getUser();
  if (isa<ConstantArray>(user))
    return any_of(user->users(),
                  [](const User *list) { return !list->getName().starts_with("llvm."); });
  return !isa<LoadInst>(user) && !(isa<MemTransferInst>(user) && use.getOperandNo() == 1);
}

bool isAtomic(const Use &use) {
  const auto *user = dyn_cast<Instruction>(use.getUser());
  return user != nullptr && (user->isAtomic() || immediateOf(user, ir::Op::Atomic));
}

} // namespace

void markDeviceVariables(clang::CodeGenerator &generator, const clang::ASTContext &context,
                         const std::function<bool(std::string_view)> &isSkippedName) {
  for (GlobalVariable &variable : generator.GetModule()->globals()) {
    const auto *source =
        dyn_cast_or_null<clang::VarDecl>(generator.GetDeclForMangledName(variable.getName()));
    if (source == nullptr || !variable.hasInitializer() || !variable.isExternallyInitialized() ||
        isSkippedName(source->getNameAsString()) ||
        any_of(source->redecls(), [&](const clang::VarDecl *one) {
          // Clang keeps no record of the host's use of a variable that is declared `extern`.
          return one->hasExternalStorage() || context.CUDADeviceVarODRUsedByHost.contains(one);
        }))
      continue;
    variable.addAttribute(unnamedMark);
    // One that starts as zeros is more likely filled in from elsewhere.
    if (!variable.getInitializer()->isNullValue() && !anyUse(variable, mayWrite))
      variable.addAttribute(tableMark);
  }
}

bool startsAsInitialised(const GlobalVariable &variable) {
  return variable.hasAttribute(tableMark) ||
         (variable.hasAttribute(unnamedMark) && anyUse(variable, isAtomic) &&
          variable.getDataLayout().getTypeAllocSize(variable.getValueType()) <= largestSignal);
}

} // namespace lockstep::frontend

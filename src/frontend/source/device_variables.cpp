#include "frontend/source/device_variables.h"

#include "frontend/host/reader.h"
#include "frontend/normalise/emitter.h"

#include <clang/AST/ASTContext.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace lockstep::frontend {
namespace {

using namespace llvm;

constexpr const char *unnamedMark = "lockstep.unnamed";
constexpr const char *leftMark = "lockstep.left";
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

/// Whether it may bring a variable back to its initial value.
bool mayRestore(const Use &use, const Constant &initial) {
  const User *user = use.getUser();
  const auto isOther = [&](const Value *value) {
    return isa<ConstantInt>(value) && value->getType() == initial.getType() && value != &initial;
  };
  if (const auto *store = dyn_cast<StoreInst>(user))
    return !isOther(store->getValueOperand());
  const auto *call = dyn_cast<CallInst>(user);
  if (call == nullptr || call->getCalledFunction() == nullptr || call->arg_size() != 2)
    return mayWrite(use);
  const std::string name = demangle(call->getCalledFunction()->getName());
  const auto *operand = dyn_cast<ConstantInt>(call->getArgOperand(1));
  if (name.starts_with("atomicExch"))
    return !isOther(call->getArgOperand(1));
  return (!name.starts_with("atomicAdd") && !name.starts_with("atomicOr")) || operand == nullptr ||
         operand->isNegative();
}

bool isAtomic(const Use &use) {
  const auto *user = dyn_cast<Instruction>(use.getUser());
  return user != nullptr && (user->isAtomic() || immediateOf(user, ir::Op::Atomic));
}

} // namespace

void markDeviceVariables(clang::CodeGenerator &generator, const clang::ASTContext &context,
                         const host::Reader &hostCode) {
  for (GlobalVariable &variable : generator.GetModule()->globals()) {
    const auto *source =
        dyn_cast_or_null<clang::VarDecl>(generator.GetDeclForMangledName(variable.getName()));
    if (source == nullptr || !variable.hasInitializer() || !variable.isExternallyInitialized() ||
        hostCode.maySkip(source->getNameAsString()) ||
        // Clang does not record the host's use of every `const volatile` one.
        (context.getBaseElementType(source->getType()).isConstQualified() &&
         context.getBaseElementType(source->getType()).isVolatileQualified()) ||
        any_of(source->redecls(), [&](const clang::VarDecl *one) {
          // Clang keeps no record of the host's use of a variable that is declared `extern`.
          return one->hasExternalStorage() || context.CUDADeviceVarODRUsedByHost.contains(one);
        }))
      continue;
    const auto restores = [&](const Use &use) {
      return mayRestore(use, *variable.getInitializer());
    };
    const bool isLeft = hostCode.isChangedRepeatedly(*source) && !anyUse(variable, restores);
    variable.addAttribute(isLeft ? leftMark : unnamedMark);
    // One that starts as zeros is more likely filled in from elsewhere.
    if (!variable.getInitializer()->isNullValue() && !anyUse(variable, mayWrite))
      variable.addAttribute(tableMark);
  }
}

bool isLeftByEarlierLaunch(const GlobalVariable &variable) {
  return variable.hasAttribute(leftMark) && anyUse(variable, isAtomic);
}

void forgetInitialValue(GlobalVariable &variable) {
  variable.setAttributes(
      variable.getAttributes().removeAttribute(variable.getContext(), unnamedMark));
}

bool startsAsInitialised(const GlobalVariable &variable) {
  return variable.hasAttribute(tableMark) ||
         (variable.hasAttribute(unnamedMark) && anyUse(variable, isAtomic) &&
          variable.getDataLayout().getTypeAllocSize(variable.getValueType()) <= largestSignal);
}

} // namespace lockstep::frontend

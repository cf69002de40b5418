#include "frontend/builtins/expand.h"

#include "frontend/builtins/compare_exchange.h"
#include "frontend/builtins/cuda.h"
#include "frontend/builtins/ptx.h"
#include "frontend/builtins/spaces.h"
#include "frontend/normalise/passes.h"

#include <llvm/Demangle/Demangle.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

BuiltinTable tableFor(const ir::Kernel &kernel) {
  BuiltinTable table;
  addAnnotations(table);
  addIntrinsics(table);
  if (kernel.language == ir::Language::Cuda) {
    addCudaArithmetic(table);
    addCudaThreads(table);
    addCudaWarps(table);
    addCudaBarriers(table);
    addCudaMatrices(table);
    addCooperativeGroups(table);
  } else {
    addMathFunctions(table);
    addOpenCLArithmetic(table);
    addOpenCLMemory(table);
    addOpenCLImages(table);
    addOpenCLCollectives(table, kernel.requiredSubGroup);
  }
  if (kernel.purpose == ir::Purpose::Run) {
    addPrinting(table);
    if (kernel.language == ir::Language::OpenCL) {
      addStoredImages(table);
      addOpenCLGeometry(table);
      addOpenCLBitFields(table);
    } else {
      addCudaMath(table);
    }
  }
  return table;
}

bool holdsPointer(const Call &call, Type *type) {
  return any_of(leavesOf(call.layout(), type), [](const Leaf &leaf) {
    return leaf.type->isPointerTy() || leaf.type->isTargetExtTy();
  });
}

Value *expand(Call &call, const BuiltinTable &table, ir::Language language,
              bool trustDeclarations) {
  if (call.site().isInlineAsm())
    return expandPtx(call);
  const StringRef symbol = call.site().getCalledOperand()->getName();
  // All of OpenCL's library is overloaded, so a plain symbol with such a name is the user's.
  const bool isUsers = language == ir::Language::OpenCL && !symbol.starts_with("_") &&
                       !symbol.starts_with("llvm.") && symbol != "printf";
  if (const BuiltinTable::Expansion *expansion = table.find(call.name()); expansion && !isUsers)
    return (*expansion)(call);
  const std::string name = "'" + demangle(symbol) + "'";
  // What is left of OpenCL's library, such as pipes, does more than give a value.
  const bool isLibrary = language == ir::Language::OpenCL
                             ? !isUsers
                             : symbol.starts_with("llvm.") || symbol.starts_with("__");
  if (!trustDeclarations || isLibrary || holdsPointer(call, call.type()) ||
      any_of(call.site().args(), [&](const Use &argument) {
        Type *copied = call.site().getParamByValType(argument.getOperandNo());
        return holdsPointer(call, copied != nullptr ? copied : argument->getType());
      }))
    throw Unmodelled{"a call to " + name};
  call.assume(name + ", which has no body, neither touches memory nor synchronises");
  return call.opaque(false, "the result of " + name, call.type(), {});
}

} // namespace

void expandBuiltins(Function &function, const ir::Kernel &kernel, bool trustDeclarations) {
  const BuiltinTable table = tableFor(kernel);
  // Calls that only name a handle go first, since others look at what they give. So do those that
  // look at the calls in their arguments.
  std::vector<CallInst *> sites = allOf<CallInst>(function);
  std::ranges::stable_partition(sites, [](const CallInst *site) {
    const StringRef name = site->getCalledOperand()->getName();
    return name.starts_with("llvm.nvvm.texsurf.handle") ||
           is_contained({"__translate_sampler_initializer", "__other_bool"}, name);
  });
  for (CallInst *site : sites) {
    if (asPrimitive(site))
      continue;
    Call call(*site, kernel.purpose);
    try {
      Value *result = expand(call, table, kernel.language, trustDeclarations);
      if (!site->use_empty() && (result == nullptr || result->getType() != site->getType()))
        call.reject("with these types");
      replaceAndErase(*site, result);
    } catch (const Unmodelled &unmodelled) {
      call.SetInsertPoint(site);
      replaceAndErase(*site, call.unsupported(unmodelled.note, site->getType()));
    }
  }
  expandWeakExchanges(function);
  hideSnapshots(function);
  if (kernel.purpose == ir::Purpose::Run)
    expandWideDivisions(function);
  // Built-ins free the variables that they write.
  simplify(function);
  splitWideIntegers(function);
  unrollToPromote(function);
  recoverPointers(function);
  if (settleSpaceTests(function, kernel))
    simplify(function);
  recogniseWaits(function);
  settleBarrierNumbers(function);
  hideTileScratch(function);
  markUncoherentLoads(function);
  if (kernel.purpose == ir::Purpose::Proof)
    excusePlaceholder(function);
}

} // namespace lockstep::frontend

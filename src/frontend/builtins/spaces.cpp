#include "frontend/builtins/spaces.h"

#include "frontend/builtins/call.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// The numbers that both languages give these spaces; private memory is 0.
std::optional<unsigned> addressSpaceOf(const Value *base, const ir::Kernel &kernel) {
  if (isa<AllocaInst>(base))
    return 0;
  // CUDA's literals are in the generic space.
  if (const auto *variable = dyn_cast<GlobalVariable>(base))
    return std::max(variable->getAddressSpace(), 1U);
  const std::optional<Primitive> address = asPrimitive(base);
  if (!address || address->instruction.op != ir::Op::Address || !address->note.empty())
    return std::nullopt;
  return kernel.objects[address->instruction.immediate].space == ir::Space::Local
             ? localAddressSpace
             : 1;
}

/// All that a pointer of the kernel can point into.
SmallVector<const Value *> allObjects(const Function &function, const ir::Kernel &kernel) {
  SmallVector<const Value *> objects;
  for (const Instruction &instruction : function.getEntryBlock())
    if (addressSpaceOf(&instruction, kernel))
      objects.push_back(&instruction);
  for (const GlobalVariable &variable : function.getParent()->globals())
    if (!variable.use_empty())
      objects.push_back(&variable);
  return objects;
}

Value *answer(CallInst &test, const ir::Kernel &kernel) {
  Call call(test);
  SmallVector<const Value *> bases;
  getUnderlyingObjects(call[0], bases, nullptr, 0);
  if (kernel.purpose == ir::Purpose::Run &&
      !all_of(bases, [&](const Value *base) { return addressSpaceOf(base, kernel).has_value(); }))
    bases = allObjects(*test.getFunction(), kernel);
  SmallVector<Value *> tests;
  bool isKnown = true;
  SmallVector<const Value *> inside;
  for (const Value *base : bases) {
    const std::optional<unsigned> space = addressSpaceOf(base, kernel);
    isKnown &= space.has_value();
    if (space == call.constant(1))
      inside.push_back(base);
  }
  if (!isKnown)
    return call.opaque(true, "which kind of memory a pointer is to", call.type(), call.arguments());
  if (inside.empty() || inside.size() == bases.size())
    return call.getInt1(!inside.empty());
  const auto objectOf = [&](const Value *pointer) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the analysis only reads.
    return call.primitive(ir::Op::PointerBase, call.getInt32Ty(), {const_cast<Value *>(pointer)});
  };
  Value *object = objectOf(call[0]);
  for (const Value *base : inside)
    tests.push_back(call.CreateICmpEQ(object, objectOf(base)));
  return call.CreateOr(tests);
}

} // namespace

bool settleSpaceTests(Function &function, const ir::Kernel &kernel) {
  bool found = false;
  for (CallInst *call : allOf<CallInst>(function))
    if (call->getCalledOperand()->getName() == spaceTestName) {
      replaceAndErase(*call, answer(*call, kernel));
      found = true;
    }
  return found;
}

} // namespace lockstep::frontend

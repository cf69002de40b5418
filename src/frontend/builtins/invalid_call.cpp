#include "frontend/builtins/call.h"
#include "frontend/normalise/passes.h"

#include <llvm/Analysis/ValueTracking.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

SmallVector<const Value *> basesOf(const Value *pointer) {
  SmallVector<const Value *> bases;
  getUnderlyingObjects(pointer, bases, nullptr, 0);
  return bases;
}

bool isArgument(const Value *pointer) {
  const auto *cast = dyn_cast<IntToPtrInst>(pointer);
  return cast != nullptr && immediateOf(cast->getOperand(0), Op::Parameter);
}

bool holdsNull(const Constant *value) {
  return value->isNullValue() ||
         (isa<ConstantAggregate>(value) && any_of(value->operands(), [](const Value *part) {
            return (part->getType()->isAggregateType() || part->getType()->isPointerTy()) &&
                   holdsNull(cast<Constant>(part));
          }));
}

/// Whether the kernel may put something as wide as a pointer there.
bool mayOverwrite(Function &kernel, const Value *base) {
  const auto reaches = [&](const Value *pointer) {
    return pointer->getType()->isPointerTy() && is_contained(basesOf(pointer), base);
  };
  return any_of(allOf<Instruction>(kernel), [&](const Instruction *step) {
    if (const auto *store = dyn_cast<StoreInst>(step))
      return reaches(store->getValueOperand()) ||
             (kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(store)) ==
                  ir::bytesOf(ir::Type::Pointer) &&
              reaches(store->getPointerOperand()));
    return step->mayWriteToMemory() && any_of(step->operands(), reaches);
  });
}

/// Whether the value is read from memory that only the host or the compiler has filled.
bool isReadFromHost(const Value *value, Function &kernel, unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  const auto *load = dyn_cast<LoadInst>(value);
  return load != nullptr && depth < maxDepth &&
         all_of(
             basesOf(load->getPointerOperand()),
             [&](const Value *base) {
               const auto *variable = dyn_cast<GlobalVariable>(base);
               // The null entries of a table of virtual functions are never called.
               if (variable != nullptr && hasFixedContents(*variable))
                 return variable->getName().starts_with("_ZTV") ||
                        !holdsNull(variable->getInitializer());
               const bool isHosts = variable != nullptr
                                        ? variable->getAddressSpace() != localAddressSpace
                                        : immediateOf(base, Op::Address).has_value() ||
                                              isReadFromHost(base, kernel, depth + 1);
               return isHosts && !mayOverwrite(kernel, base);
             });
}

/// The values that phis and selects choose among.
void addChoices(Value *value, SmallPtrSetImpl<Value *> &seen, SmallVectorImpl<Value *> &choices) {
  if (!seen.insert(value).second)
    return;
  if (!isa<PHINode, SelectInst>(value)) {
    choices.push_back(value);
    return;
  }
  for (Value *operand : cast<Instruction>(value)->operands())
    if (operand->getType()->isPointerTy())
      addChoices(operand, seen, choices);
}

} // namespace

Value *invalidCall(Call &call) {
  SmallPtrSet<Value *, 8> seen;
  SmallVector<Value *> choices;
  addChoices(call[0], seen, choices);
  const auto isHosts = [&](const Value *choice) {
    return isArgument(choice) || isReadFromHost(choice, *call.site().getFunction());
  };
  const auto isTarget = [&](const Value *choice) {
    return is_contained(call.arguments().drop_front(), choice);
  };
  if (call.size() == 1 && !all_of(choices, IsaPred<Constant>))
    throw Unmodelled{"a call through a pointer that fits no function in this file"};
  const auto assume = [&](Value *condition) {
    return call.primitive({.op = Op::Assume}, call.getVoidTy(), {condition},
                          "a function pointer from the host points to a function of its type "
                          "whose address this file takes");
  };
  if (any_of(choices, isHosts) &&
      all_of(choices, [&](const Value *choice) { return isTarget(choice) || isHosts(choice); }))
    return assume(call.getFalse());
  for (Value *choice : make_filter_range(choices, isArgument))
    assume(call.CreateICmpNE(call[0], choice));
  return call.statement(Op::Assert, {call.getFalse()});
}

} // namespace lockstep::frontend

#include "frontend/translate/data_flow.h"

#include "frontend/normalise/emitter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

using Values = SetVector<const Value *>;

/// Adds whatever is computed from the values, and what `also` gives for each.
void addUsers(Values &values, function_ref<bool(const User &)> follows,
              function_ref<void(const Value &)> also = {}) {
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (const User *user : values[i]->users())
      if (follows(*user))
        values.insert(user);
    if (also)
      also(*values[i]);
  }
}

bool readsMemory(const Instruction &instruction) {
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
         immediateOf(&instruction, ir::Op::Load) || immediateOf(&instruction, ir::Op::Atomic) ||
         immediateOf(&instruction, ir::Op::Opaque);
}

Values dependentOnData(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  Values data;
  for (const Instruction *instruction : allOf<Instruction>(function))
    if (readsMemory(*instruction))
      data.insert(instruction);
  addUsers(
      data, [](const User &) { return true; },
      [&](const Value &value) {
        // Data that ends a loop decides how far its variables go.
        const auto *branch = dyn_cast<BranchInst>(&value);
        for (const Loop *loop = branch != nullptr ? loops.getLoopFor(branch->getParent()) : nullptr;
             loop != nullptr && loop->isLoopExiting(branch->getParent());
             loop = loop->getParentLoop())
          for (const PHINode &variable : loop->getHeader()->phis())
            data.insert(&variable);
      });
  return data;
}

} // namespace

std::set<ir::ObjectId> objectsIndexedWithoutData(Function &function) {
  const Values data = dependentOnData(function);
  std::set<ir::ObjectId> objects;
  for (const CallInst *call : allOf<CallInst>(function)) {
    const std::optional<std::uint64_t> object = immediateOf(call, ir::Op::Address);
    if (!object || call->use_empty())
      continue;
    Values pointers;
    pointers.insert(call);
    addUsers(pointers, [](const User &user) {
      return isa<GetElementPtrInst, CastInst, PHINode, SelectInst, BinaryOperator>(user);
    });
    if (none_of(pointers, [&](const Value *pointer) { return data.contains(pointer); }))
      objects.insert(*object);
  }
  return objects;
}

} // namespace lockstep::frontend

#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"
#include "support/error.h"

#include <llvm/IR/Dominators.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// The instruction before, where the branches within an annotation count as none.
Instruction *previous(Instruction &instruction, const DominatorTree &dominators) {
  if (Instruction *before = instruction.getPrevNode())
    return before;
  BasicBlock *block = instruction.getParent();
  if (block->isEntryBlock() || !all_of(predecessors(block), [](const BasicBlock *from) {
        return from->getTerminator()->hasMetadata(ghostMark);
      }))
    return nullptr;
  return dominators.getNode(block)->getIDom()->getBlock()->getTerminator();
}

} // namespace

void hoistBarriersOverInvariants(Function &function) {
  std::vector<CallInst *> pending = allOf<CallInst>(function);
  std::erase_if(pending, [](const CallInst *call) {
    return !immediateOf(call, ir::Op::Invariant) || asPrimitive(call)->note != barrierNote;
  });
  if (pending.empty())
    return;
  const DominatorTree dominators(function);
  for (CallInst *barrier : allOf<CallInst>(function)) {
    if (!immediateOf(barrier, ir::Op::Barrier))
      continue;
    Instruction *place = nullptr;
    for (Instruction *step = previous(*barrier, dominators);
         step != nullptr && !is_contained(barrier->args(), step);
         step = previous(*step, dominators)) {
      const bool isGhost = step->hasMetadata(ghostMark);
      if (std::erase(pending, step) != 0 || (place != nullptr && isGhost && !isa<PHINode>(step)))
        place = step;
      else if (!isGhost && !isa<PHINode>(step) && !isHarmless(*step))
        break;
    }
    if (place != nullptr)
      barrier->moveBefore(place->getIterator());
  }
  if (!pending.empty())
    throw InputError(placeOf(*pending.front()) +
                     "a barrier invariant must come just before a barrier with constant flags");
}

} // namespace lockstep::frontend

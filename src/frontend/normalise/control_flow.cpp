#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Where an arm of a branch leads, if it can be evaluated whether or not it is taken.
BasicBlock *pastArm(BasicBlock *arm) {
  return arm->getSinglePredecessor() != nullptr && arm->getSingleSuccessor() != nullptr &&
                 all_of(*arm, isHarmless)
             ? arm->getSingleSuccessor()
             : arm;
}

/// Makes `a && b` or `c ? a : b` in an annotation one value, so that a precondition is one formula.
bool flattenGhostBranch(BasicBlock &block) {
  auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (branch == nullptr || branch->isUnconditional() || !branch->hasMetadata(ghostMark))
    return false;
  const std::array arms{branch->getSuccessor(0), branch->getSuccessor(1)};
  BasicBlock *join = pastArm(arms[0]);
  if (join != pastArm(arms[1]))
    return false;
  for (BasicBlock *arm : arms)
    if (arm != join)
      while (!arm->front().isTerminator()) {
        arm->front().dropPoisonGeneratingFlags();
        arm->front().moveBefore(branch->getIterator());
      }
  Emitter emit(branch);
  for (PHINode &phi : join->phis()) {
    const auto through = [&](BasicBlock *arm) {
      return phi.getIncomingValueForBlock(arm == join ? &block : arm);
    };
    Value *value = emit.CreateSelect(branch->getCondition(), through(arms[0]), through(arms[1]));
    phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == &block; }, false);
    phi.addIncoming(value, &block);
  }
  emit.CreateBr(join);
  branch->eraseFromParent();
  return true;
}

void flattenGhostBranches(Function &function) {
  while (count_if(function, flattenGhostBranch) != 0)
    simplify(function);
}

} // namespace

bool isHarmless(const Instruction &instruction) {
  if (const std::optional<Primitive> primitive = asPrimitive(&instruction))
    return ir::onlyGivesValue(primitive->instruction.op);
  if (instruction.isIntDivRem())
    return isSafeToSpeculativelyExecute(&instruction);
  if (isa<LoadInst>(instruction))
    return instruction.hasMetadata(ghostMark);
  return !instruction.mayReadOrWriteMemory() && !isa<PHINode>(instruction);
}

bool normaliseControlFlow(Function &function) {
  if (!all_of(function, [](const BasicBlock &block) {
        return isa<BranchInst, ReturnInst, UnreachableInst>(block.getTerminator());
      }))
    return false;
  flattenGhostBranches(function);
  hoistBarriersOverInvariants(function);
  numberCopies(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function *> order(&function);
  if (containsIrreducibleCFG<const BasicBlock *>(order, loops))
    return false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (loop->getLoopPreheader() == nullptr)
      InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    if (latches.size() > 1)
      SplitBlockPredecessors(loop->getHeader(), latches, "", &dominators, &loops);
    formDedicatedExitBlocks(loop, &dominators, &loops, nullptr, false);
  }
  for (Loop *loop : loops)
    formLCSSARecursively(*loop, dominators, &loops, nullptr);
  return true;
}

} // namespace lockstep::frontend

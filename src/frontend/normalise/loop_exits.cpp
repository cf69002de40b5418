#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

/// Whether a function of OpenCL's library is one that work-items call together.
bool isCollective(StringRef symbol) {
  unsigned length = 0;
  if (!symbol.consume_front("_Z") || symbol.consumeInteger(10, length))
    return false;
  const auto prefixes = {"barrier",          "work_group_",       "sub_group_",
                         "intel_sub_group_", "async_work_group_", "wait_group_events"};
  return any_of(prefixes, [&](StringRef prefix) { return symbol.starts_with(prefix); });
}

bool mayWait(const CallInst &call, SmallPtrSetImpl<const Function *> &seen) {
  Function *callee = call.getCalledFunction();
  if (callee == nullptr || !seen.insert(callee).second)
    return false;
  if (callee->isDeclaration())
    return isCollective(callee->getName());
  return any_of(allOf<CallInst>(*callee),
                [&](const CallInst *inner) { return mayWait(*inner, seen); });
}

bool comesBefore(const DebugLoc &first, const DebugLoc &second) {
  return first && second && first->getFile() == second->getFile() &&
         std::pair(first.getLine(), first.getCol()) < std::pair(second.getLine(), second.getCol());
}

/// All of a macro has one place, so a call that shares it with an end of the loop does not count.
bool isWrittenIn(const Loop &loop, const CallInst &call) {
  const Loop::LocRange text = loop.getLocRange();
  return comesBefore(text.getStart(), call.getDebugLoc()) &&
         comesBefore(call.getDebugLoc(), text.getEnd());
}

/// The edge is never taken, but its condition is a constant that nothing folds.
void addEdgeBack(CallInst &call, BasicBlock &header) {
  BasicBlock *block = call.getParent();
  BasicBlock *rest = block->splitBasicBlock(call.getNextNode());
  Instruction *jump = block->getTerminator();
  Emitter emit(jump);
  emit.CreateCondBr(emit.primitive(ir::Op::Constant, emit.getInt1Ty()), &header, rest);
  jump->eraseFromParent();
}

} // namespace

void keepWaitsInLoops(Function &function) {
  if (function.getParent()->getTargetTriple().isNVPTX())
    return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  const std::vector<CallInst *> calls = allOf<CallInst>(function);
  std::vector<std::pair<CallInst *, BasicBlock *>> edges;
  for (const Loop *loop : loops.getLoopsInPreorder())
    for (CallInst *call : calls)
      if (SmallPtrSet<const Function *, 8> seen;
          !loop->contains(call) && loop->getHeader()->phis().empty() &&
          dominators.dominates(loop->getHeader(), call->getParent()) && isWrittenIn(*loop, *call) &&
          mayWait(*call, seen))
        edges.emplace_back(call, loop->getHeader());
  for (const auto &[call, header] : edges)
    addEdgeBack(*call, *header);
}

} // namespace lockstep::frontend

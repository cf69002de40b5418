#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>

namespace lockstep::frontend {
using namespace llvm;
namespace {

bool comparesIterations(const Instruction &instruction) {
  using enum ir::Op;
  const std::optional<Primitive> primitive = asPrimitive(&instruction);
  return primitive && is_contained({Barrier, SubGroupBarrier, Collective, AsyncCopy, AsyncWait},
                                   primitive->instruction.op);
}

bool isReducible(const Cycle *cycle) {
  return cycle->isReducible() && all_of(cycle->children(), isReducible);
}

} // namespace

void giveLoopsOneEntry(Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([] { return LoopAnalysis(); });
  analyses.registerPass([] { return CycleAnalysis(); });
  bool isNeeded = false;
  for (const Cycle *cycle : analyses.getResult<CycleAnalysis>(function).toplevel_cycles()) {
    if (isReducible(cycle))
      continue;
    if (any_of(cycle->blocks(),
               [](const BasicBlock *block) { return any_of(*block, comparesIterations); }))
      return;
    isNeeded = true;
  }
  if (!isNeeded)
    return;
  FixIrreduciblePass().run(function, analyses);
  // A branch may now have one successor twice.
  simplify(function);
}

} // namespace lockstep::frontend

#include "frontend/normalise/emitter.h"
#include "frontend/normalise/evaluator.h"
#include "frontend/normalise/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::PhaseOp;
namespace {

/// The wait that lasts until this test succeeds, if it is one.
std::optional<PhaseOp> waitFor(const Value *test) {
  const std::optional<std::uint64_t> op = immediateOf(test, ir::Op::PhaseBarrier);
  if (op == std::to_underlying(PhaseOp::Test))
    return PhaseOp::Wait;
  if (op == std::to_underlying(PhaseOp::TestParity))
    return PhaseOp::WaitParity;
  return std::nullopt;
}

/// Whether the value in the last iteration is what it would be if the first were the last.
bool ignoresIterations(const Value *value, const Loop &loop) {
  const auto *instruction = dyn_cast<Instruction>(value);
  return instruction == nullptr || !loop.contains(instruction) ||
         (!isa<PHINode>(instruction) && all_of(instruction->operands(), [&](const Value *operand) {
           return ignoresIterations(operand, loop);
         }));
}

bool leavesWith(CallInst &test, bool result, const BranchInst &exit, const Loop &loop) {
  Evaluator evaluate;
  evaluate.suppose(&test, ConstantInt::getBool(test.getContext(), result));
  const Constant *condition = evaluate(exit.getCondition());
  return condition != nullptr &&
         loop.contains(exit.getSuccessor(condition->isOneValue() ? 0 : 1)) != result;
}

/// Whether the loop does nothing but repeat the test until it succeeds.
bool spinsOn(CallInst &test, const Loop &loop) {
  const BasicBlock *last = loop.getExitingBlock();
  const auto *exit = last ? dyn_cast<BranchInst>(last->getTerminator()) : nullptr;
  if (exit == nullptr || exit->isUnconditional() || !ignoresIterations(&test, loop) ||
      !leavesWith(test, true, *exit, loop) || !leavesWith(test, false, *exit, loop))
    return false;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &step : *block) {
      if (&step != &test && step.mayReadOrWriteMemory() && !isHarmless(step))
        return false;
      const bool escapes = any_of(
          step.users(), [&](const User *user) { return !loop.contains(cast<Instruction>(user)); });
      if (escapes && !ignoresIterations(&step, loop))
        return false;
    }
  return true;
}

} // namespace

void recogniseWaits(Function &function) {
  std::vector<CallInst *> tests = allOf<CallInst>(function);
  std::erase_if(tests, [](const CallInst *call) { return !waitFor(call); });
  if (tests.empty())
    return;
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (CallInst *test : tests) {
    const Loop *loop = loops.getLoopFor(test->getParent());
    const std::optional<PhaseOp> wait = waitFor(test);
    if (loop == nullptr || !wait || !spinsOn(*test, *loop))
      continue;
    Emitter emit(test);
    emit.statement(ir::Op::PhaseBarrier, {test->getArgOperand(0), test->getArgOperand(1)},
                   std::to_underlying(*wait));
    replaceAndErase(*test, emit.getTrue());
  }
  simplify(function);
}

} // namespace lockstep::frontend

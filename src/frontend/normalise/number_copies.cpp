#include "frontend/normalise/emitter.h"
#include "frontend/normalise/passes.h"

#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
namespace {

bool tracksCopies(const CallInst *call) {
  const std::optional<std::uint64_t> op = immediateOf(call, Op::PhaseBarrier);
  return op && static_cast<ir::PhaseOp>(*op) >= ir::PhaseOp::Track;
}

bool accessesOrSynchronises(const Instruction &instruction) {
  const std::optional<Primitive> primitive = asPrimitive(&instruction);
  return !isHarmless(instruction) && instruction.mayReadOrWriteMemory() &&
         !(primitive && primitive->instruction.op >= Op::CheckIndex &&
           primitive->instruction.op <= Op::Invariant);
}

/// A thread's count of the batches that it has committed, and of those that it has waited for.
class Counters {
public:
  explicit Counters(Function &function)
      : function_(function), type_(Type::getInt64Ty(function.getContext())),
        committed_(addVariable(function, ConstantInt::get(type_, 0))),
        landed_(addVariable(function, ConstantInt::get(type_, 0))) {}

  void repeatWait(BasicBlock &block) {
    Emitter emit(&*std::ranges::find_if(
        block, [](const Instruction &instruction) { return !isa<PHINode>(instruction); }));
    if (block.isEntryBlock())
      emit.statement(Op::AwaitCopies, {emit.getInt64(0)});
    else
      emit.statement(Op::AwaitCopies, {emit.CreateLoad(type_, landed_)});
  }

  /// Appends the batch to the operands. A phase barrier ends the batch, to tell later copies apart.
  void addBatch(CallInst &call, const ir::Instruction &instruction) {
    Emitter emit(&call);
    SmallVector<Value *> operands(call.args());
    operands.push_back(tracksCopies(&call) ? commit(emit) : emit.CreateLoad(type_, committed_));
    emit.primitive(instruction, call.getType(), operands);
  }

  void step(CallInst &call, CopyStep kind) {
    Emitter emit(&call);
    Value *count = kind == CopyStep::Wait ? emit.CreateLoad(type_, committed_) : commit(emit);
    if (kind == CopyStep::Commit)
      return;
    if (Value *pending = call.getArgOperand(0); pending != emit.getInt32(0))
      count = emit.CreateSub(count, emit.CreateZExt(pending, type_));
    emit.CreateStore(count, landed_);
    emit.statement(Op::AwaitCopies, {count});
  }

  void promote() {
    DominatorTree dominators(function_);
    PromoteMemToReg({committed_, landed_}, dominators);
  }

private:
  Value *commit(Emitter &emit) {
    Value *count = emit.CreateAdd(emit.CreateLoad(type_, committed_), emit.getInt64(1));
    emit.CreateStore(count, committed_);
    return count;
  }

  Function &function_;
  Type *type_;
  AllocaInst *committed_;
  AllocaInst *landed_;
};

} // namespace

void numberCopies(Function &function) {
  std::vector<CallInst *> calls = allOf<CallInst>(function);
  const auto isCopy = [](const CallInst *call) {
    return immediateOf(call, Op::ThreadCopy).has_value();
  };
  std::erase_if(calls, [&](const CallInst *call) {
    return !isCopy(call) && !tracksCopies(call) && !immediateOf(call, Op::AwaitCopies);
  });
  if (calls.empty())
    return;
  SmallVector<BasicBlock *> blocks;
  if (any_of(calls, isCopy))
    for (BasicBlock &block : function)
      if (any_of(block, accessesOrSynchronises))
        blocks.push_back(&block);
  Counters counters(function);
  for (BasicBlock *block : blocks)
    counters.repeatWait(*block);
  const bool batchesAreCut = any_of(calls, tracksCopies);
  for (CallInst *call : calls) {
    const ir::Instruction instruction = asPrimitive(call).value_or(Primitive()).instruction;
    const auto kind = static_cast<CopyStep>(instruction.immediate);
    if (instruction.op != Op::AwaitCopies)
      counters.addBatch(*call, instruction);
    else if (kind == CopyStep::Wait && batchesAreCut)
      Emitter(call).unsupported(
          "'cp.async.wait_group' in a kernel whose copies a barrier awaits too", call->getType());
    else
      counters.step(*call, kind);
    call->eraseFromParent();
  }
  counters.promote();
  simplify(function);
}

} // namespace lockstep::frontend

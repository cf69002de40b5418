#include "frontend/builtins/cuda.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
using ir::PhaseOp;
namespace {

constexpr StringLiteral unalignedNote = "unaligned";

/// With a predicate, it counts the threads for which that holds.
Value *blockBarrier(Call &c, Value *id, Value *predicate, bool isAligned) {
  const auto *number = dyn_cast<ConstantInt>(id);
  if (number == nullptr)
    throw Unmodelled{"a barrier for the whole block whose number is not constant"};
  const bool counts = predicate != nullptr;
  return c.primitive({.op = counts ? Op::BarrierCount : Op::Barrier,
                      .spaces = allMemory,
                      .immediate = number->getZExtValue()},
                     counts ? c.getInt32Ty() : c.getVoidTy(),
                     counts ? Call::Values(predicate) : Call::Values(),
                     isAligned ? "" : unalignedNote);
}

Value *barrierIntrinsic(Call &c) {
  return numberedBarrier(c, partsOf(c)[2] == "sync", c[0], c.size() > 1 ? c[1] : nullptr,
                         c.name().contains("aligned"));
}

Value *reductionIntrinsic(Call &c) {
  if (c.size() > 2)
    throw Unmodelled{"a reduction at a barrier for part of a block ('bar.red')"};
  return barrierReduction(c, partsOf(c)[3], c[0], c[1], c.name().contains("aligned"));
}

Value *copyIntrinsic(Call &c) {
  std::uint64_t bytes = 0;
  partsOf(c)[5].getAsInteger(10, bytes);
  return c.statement(Op::ThreadCopy, {c[0], c[1], c.size() > 2 ? c[2] : c.getInt32(bytes)}, bytes);
}

Value *arriveIntrinsic(Call &c) {
  if (c.name().contains("scope"))
    throw Unmodelled{featureOf(c.name()).value_or("'" + c.name().str() + "' of the GPU")};
  return phaseBarrier(c, c.name().contains("drop") ? PhaseOp::ArriveAndDrop : PhaseOp::Arrive,
                      {c[0], c.size() > 1 ? c[1] : c.getInt32(1)});
}

/// A `cuda::pipeline` of one thread is two bytes, which count its commits and its waits. The
/// library counts no wait while no batch is pending. Counting all gives the prover a closed form,
/// and comes to the same unless a commit follows.
class ThreadPipeline {
public:
  explicit ThreadPipeline(Call &call)
      : c_(call), waitsPlace_(call.bytesPast(call[0], 1)),
        commits_(call.CreateLoad(call.getInt8Ty(), call[0])),
        waits_(call.CreateLoad(call.getInt8Ty(), waitsPlace_)),
        pending_(call.CreateSub(commits_, waits_)) {}

  Value *commit() {
    refuseIf(c_.CreateICmpUGE(pending_, c_.getInt8(mostPending)));
    c_.CreateStore(c_.CreateAdd(commits_, c_.getInt8(1)), c_[0]);
    return copyStep(c_, CopyStep::Commit);
  }

  Value *wait() {
    refuseIf(c_.CreateICmpEQ(pending_, Call::integer(pending_, -mostPending)));
    c_.CreateStore(c_.CreateAdd(waits_, c_.getInt8(1)), waitsPlace_);
    Value *later = c_.CreateZExt(c_.CreateSub(pending_, c_.getInt8(1)), c_.getInt32Ty());
    later = c_.minimum(later, c_.getInt32(mostLeftPending), false);
    Value *isEmpty = c_.CreateICmpSLE(pending_, c_.getInt8(0));
    return copyStep(c_, CopyStep::Wait, c_.CreateSelect(isEmpty, c_.getInt32(~0U), later));
  }

private:
  static constexpr int mostPending = 127;
  static constexpr unsigned mostLeftPending = 8;

  void refuseIf(Value *condition) {
    c_.onlyIf(condition, [&] {
      c_.unsupported("a pipeline whose waits do not follow its commits", c_.getVoidTy());
    });
  }

  Call &c_;
  Value *waitsPlace_;
  Value *commits_;
  Value *waits_;
  Value *pending_;
};

} // namespace

Value *numberedBarrier(Call &c, bool waits, Value *id, Value *threads, bool isAligned) {
  if (threads != nullptr)
    return c.statement(Op::NamedBarrier, {id, threads}, waits ? 1 : 0);
  return blockBarrier(c, id, nullptr, isAligned);
}

void settleBarrierNumbers(Function &function) {
  const std::vector<CallInst *> calls = allOf<CallInst>(function);
  SmallDenseSet<std::uint64_t> named;
  bool namesAny = false;
  for (const CallInst *call : calls) {
    if (!immediateOf(call, Op::NamedBarrier))
      continue;
    if (const auto *id = dyn_cast<ConstantInt>(call->getArgOperand(0)))
      named.insert(id->getZExtValue());
    else
      namesAny = true;
  }
  for (CallInst *call : calls) {
    const bool counts = immediateOf(call, Op::BarrierCount).has_value();
    const std::optional<std::uint64_t> id =
        immediateOf(call, counts ? Op::BarrierCount : Op::Barrier);
    if (!id)
      continue;
    const bool isAligned = asPrimitive(call)->note != unalignedNote;
    // Both the prover and the simulator know a barrier that keeps no number to be barrier 0.
    const bool isShared = *id == 0 ? named.contains(0) && !counts : named.contains(*id) || namesAny;
    if (*id == 0 && isAligned && !isShared)
      continue;
    Emitter emit(call);
    Value *result = nullptr;
    if (!isShared) {
      ir::Instruction barrier = asPrimitive(call)->instruction;
      barrier.immediate = isAligned ? 0 : *id + 1;
      result = emit.primitive(barrier, call->getType(), to_vector_of<Value *>(call->args()));
    } else if (counts) {
      result = emit.unsupported("a reduction at a barrier whose number others may have too",
                                call->getType());
    } else {
      // A warp counts whole.
      Value *past = emit.CreateAdd(emit.groupSize(), emit.getInt32(ir::warpWidth - 1));
      emit.statement(Op::NamedBarrier,
                     {emit.getInt32(*id), emit.CreateAnd(past, emit.getInt32(-ir::warpWidth))}, 1);
    }
    replaceAndErase(*call, result);
  }
}

Value *barrierReduction(Call &c, StringRef mode, Value *id, Value *predicate, bool isAligned) {
  Value *count = blockBarrier(c, id, mode == "and" ? c.CreateNot(predicate) : predicate, isAligned);
  if (mode == "popc")
    return count;
  return mode == "and" ? c.CreateIsNull(count) : c.CreateIsNotNull(count);
}

Value *copyStep(Call &c, CopyStep step, Value *pending) {
  return c.statement(Op::AwaitCopies, {pending ? pending : c.getInt32(0)},
                     std::to_underlying(step));
}

Value *phaseBarrier(Call &c, PhaseOp op, Call::Values operands) {
  Type *type = c.getVoidTy();
  if (op == PhaseOp::Arrive || op == PhaseOp::ArriveAndDrop)
    type = c.getInt64Ty();
  else if (op == PhaseOp::Test || op == PhaseOp::TestParity)
    type = c.getInt1Ty();
  return c.primitive(Op::PhaseBarrier, type, operands, std::to_underlying(op));
}

void addCudaBarriers(BuiltinTable &table) {
  table.add("llvm.nvvm.barrier.cta.sync.* llvm.nvvm.barrier.cta.arrive.*", barrierIntrinsic);
  table.add("llvm.nvvm.barrier.cta.red.*", reductionIntrinsic);

  table.add("llvm.nvvm.cp.async.ca.* llvm.nvvm.cp.async.cg.*", copyIntrinsic);
  for (const auto &[name, step] : {std::pair{"commit.group", CopyStep::Commit},
                                   {"wait.group", CopyStep::Wait},
                                   {"wait.all", CopyStep::CommitAndWait}})
    table.add(Twine("llvm.nvvm.cp.async.") + name,
              [step](Call &c) { return copyStep(c, step, c.size() > 0 ? c[0] : nullptr); });
  table.add("llvm.nvvm.cp.async.mbarrier.arrive*", [](Call &c) {
    return phaseBarrier(c, c.name().contains("noinc") ? PhaseOp::TrackAndArrive : PhaseOp::Track,
                        {c[0]});
  });

  table.add("pipeline::producer_commit", [](Call &c) { return ThreadPipeline(c).commit(); });
  table.add("pipeline::consumer_wait", [](Call &c) { return ThreadPipeline(c).wait(); });

  table.add("llvm.nvvm.mbarrier.init*",
            [](Call &c) { return phaseBarrier(c, PhaseOp::Init, c.arguments()); });
  table.add("llvm.nvvm.mbarrier.inval*", [](Call &) { return nullptr; });
  table.add("llvm.nvvm.mbarrier.arrive*", arriveIntrinsic);
  table.add("llvm.nvvm.mbarrier.test.wait llvm.nvvm.mbarrier.test.wait.shared",
            [](Call &c) { return phaseBarrier(c, PhaseOp::Test, c.arguments()); });
}

} // namespace lockstep::frontend

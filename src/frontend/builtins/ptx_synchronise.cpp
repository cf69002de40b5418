#include "frontend/builtins/ptx_step.h"

namespace lockstep::frontend {
using namespace llvm;
using ir::Op;
using ir::PhaseOp;
namespace {

/// The first of these that the statement has.
StringRef modeAmong(const PtxStep &step, std::initializer_list<StringRef> modes) {
  for (const StringRef mode : modes)
    if (step.has(mode))
      return mode;
  step.reject();
}

bool actOnWarp(const PtxStep &step) {
  Call &c = step.call();
  const StringRef opcode = step.opcode();
  const auto mask = [&] { return step.has("sync") ? step.word(step.size() - 1) : nullptr; };
  if (opcode == "shfl") {
    Value *value = step.word(1);
    Value *lane = step.word(2);
    Value *limits = step.word(3);
    step.setBoth(
        shuffle(c, modeAmong(step, {"up", "down", "bfly", "idx"}), mask(), value, lane, limits));
  } else if (opcode == "vote") {
    Value *predicate = step.predicate(1);
    step.set(step.operand(0),
             vote(c, modeAmong(step, {"all", "any", "uni", "ballot"}), mask(), predicate));
  } else if (opcode == "match") {
    Value *value = step.in(1);
    step.setBoth(match(c, step.has("all"), mask(), value));
  } else if (opcode == "redux") {
    Value *value = step.in(1);
    step.set(step.operand(0), reduce(c, modeAmong(step, {"add", "min", "max", "and", "or", "xor"}),
                                     step.isSigned(), mask(), value));
  } else if (opcode == "elect") {
    // The choice is not specified, but is the same each time for the same lanes.
    Value *lanes = vote(c, "ballot", mask(), c.getTrue());
    Value *leader = c.op(Op::TrailingZeros, {lanes});
    c.assume("'elect.sync' picks the lowest of its lanes");
    step.setBoth({leader, c.CreateICmpEQ(leader, laneId(c))});
  } else if (opcode == "activemask") {
    step.set(step.operand(0), activeMask(c));
  } else if (step.statement().name == "bar.warp.sync") {
    warp(c, ir::WarpOp::Sync, mask(), {});
  } else {
    return false;
  }
  return true;
}

void barrier(const PtxStep &step) {
  Call &c = step.call();
  const bool isAligned = step.opcode() == "bar" || step.has("aligned");
  if (step.has("red")) {
    if (step.size() != 3)
      throw Unmodelled{"a reduction at a barrier for part of a block ('bar.red')"};
    Value *id = step.word(1);
    return step.set(step.operand(0), barrierReduction(c, modeAmong(step, {"popc", "and", "or"}), id,
                                                      step.predicate(2), isAligned));
  }
  const bool waits = modeAmong(step, {"sync", "arrive"}) == "sync";
  Value *id = step.word(0);
  numberedBarrier(c, waits, id, waits && step.size() == 1 ? nullptr : step.word(1), isAligned);
}

void phase(const PtxStep &step) {
  Call &c = step.call();
  if (step.has("relaxed"))
    step.reject();
  const StringRef mode = modeAmong(
      step, {"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count"});
  if (mode == "inval")
    return;
  if (mode == "pending_count")
    return step.set(step.operand(0), c.opaque(false, "the arrivals that a barrier still awaits",
                                              c.getInt32Ty(), {}));
  Value *place = step.address(mode == "init" ? 0 : 1);
  if (mode == "init") {
    phaseBarrier(c, PhaseOp::Init, {place, step.word(1)});
  } else if (mode.starts_with("arrive")) {
    Value *count = step.size() > 2 ? step.word(2) : c.getInt32(1);
    step.set(step.operand(0),
             phaseBarrier(c, mode == "arrive" ? PhaseOp::Arrive : PhaseOp::ArriveAndDrop,
                          {place, count}));
  } else if (step.has("parity")) {
    step.set(step.operand(0), phaseBarrier(c, PhaseOp::TestParity, {place, step.predicate(2)}));
  } else {
    step.set(step.operand(0), phaseBarrier(c, PhaseOp::Test, {place, step.in(2)}));
  }
}

bool isPlainFence(const PtxStep &step) {
  return all_of(step.modes(), [](StringRef mode) {
    return is_contained({"cta", "gl", "gpu", "sys", "sc", "acq_rel", "acquire", "release"}, mode);
  });
}

} // namespace

bool synchronise(const PtxStep &step) {
  const StringRef opcode = step.opcode();
  if (actOnWarp(step))
    return true;
  if (opcode == "bar" || opcode == "barrier")
    barrier(step);
  else if (opcode == "mbarrier")
    phase(step);
  else if ((opcode == "membar" || opcode == "fence") && isPlainFence(step))
    step.call().fence(step.scope(), step.order(), allMemory);
  else
    return is_contained({"nanosleep", "prefetch", "prefetchu", "pmevent", "applypriority",
                         "griddepcontrol", "setmaxnreg"},
                        opcode);
  return true;
}

} // namespace lockstep::frontend

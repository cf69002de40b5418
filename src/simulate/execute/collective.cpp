#include "simulate/execute/collective.h"

#include "simulate/execute/memory.h"

namespace lockstep::simulate {
namespace {

void countVotes(Registers &registers, const Step &step, const Lanes &lanes) {
  Bits count = 0;
  Taint taint = 0;
  for (const Lane lane : lanes) {
    count += registers[step.in[0]][lane];
    taint |= registers.taint(step.in[0], lane);
  }
  for (const Lane lane : lanes)
    registers.set(step.result, lane, count, taint);
}

/// With computed flags, a barrier orders the earlier accesses of the threads that name their space.
void passBarrier(Group &group, const Step &step, const Lanes &lanes) {
  const ir::Instruction &barrier = group.run.kernel[step.source];
  if (barrier.op != ir::Op::Barrier || barrier.operands.empty())
    return group.ordering.barrier(lanes, barrier.spaces);
  for (const Side side : {LocalSide, GlobalSide, ImageSide}) {
    const Register named = group.run.program.operand(step, side);
    Lanes naming;
    for (const Lane lane : lanes)
      if (group.isInvented(step, named, lane) || group.registers[named][lane] != 0)
        naming.push_back(lane);
    if (!naming.empty())
      group.ordering.barrier(naming, {side == LocalSide, side == GlobalSide, side == ImageSide});
  }
}

void startCopy(Group &group, const Step &step, const Lanes &lanes) {
  constexpr std::size_t eventOperand = 5;
  const Bits given = group.registers[group.run.program.operand(step, eventOperand)][0];
  const Bits event = given != 0 ? given : ++group.lastEvent;
  group.ordering.startInstruction();
  group.copies[event].push_back(copyForGroup(group, step));
  for (const Lane lane : lanes)
    group.registers.set(step.result, lane, event, 0);
}

void waitForCopies(Group &group, const Step &step) {
  if (const auto pending = group.copies.extract(group.registers[step.in[0]][0]))
    for (const std::uint32_t copy : pending.mapped())
      group.run.races.finishCopy(copy, group.ordering.now());
}

} // namespace

void completeCollective(Group &group) {
  Bundle bundle = group.atCollective.takeEarliest();
  const Step &step = group.run.program.steps[bundle.position];
  switch (step.operation.op) {
  case ir::Op::AsyncCopy: startCopy(group, step, bundle.lanes); break;
  case ir::Op::AsyncWait: waitForCopies(group, step); break;
  case ir::Op::BarrierCount: countVotes(group.registers, step, bundle.lanes); [[fallthrough]];
  default: passBarrier(group, step, bundle.lanes);
  }
  ++bundle.position;
  group.runnable.add(std::move(bundle));
}

} // namespace lockstep::simulate

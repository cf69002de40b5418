#include "simulate/execute/phase_barrier.h"

#include "simulate/execute/port.h"

#include <ranges>

namespace lockstep::simulate {
namespace {

using ir::PhaseOp;

constexpr unsigned barrierBytes = 8;

PhaseOp opOf(const Step &step) { return static_cast<PhaseOp>(step.operation.immediate); }

bool isOver(const PhaseBarrier &barrier, PhaseOp op, Bits asked) {
  if (op == PhaseOp::TestParity || op == PhaseOp::WaitParity)
    return barrier.phase % 2 != asked;
  return asked < barrier.phase;
}

void acquire(Group &group, const PhaseBarrier &barrier, const Lanes &lanes) {
  group.ordering.receive(lanes, barrier.completed);
  for (const Lane lane : lanes)
    for (const auto &[phase, tracker] : barrier.tracking | std::views::reverse)
      if (phase < barrier.phase && !group.run.copies.notice(tracker, lane, group.ordering.now()))
        break;
}

void releaseWaiters(Group &group, Bits address, const PhaseBarrier &barrier) {
  Lanes going;
  group.waitingFor(Wait::PhaseBarrier).release(group.runnable, [&](Position position, Lane lane) {
    const Step &step = group.run.program.steps[position];
    if (group.registers[step.in[0]][lane] != address ||
        !isOver(barrier, opOf(step), group.registers[step.in[1]][lane]))
      return false;
    going.push_back(lane);
    return true;
  });
  std::ranges::sort(going);
  acquire(group, barrier, going);
}

void track(Group &group, PhaseBarrier &barrier, Lane lane) {
  const auto queue = group.copyQueues.find(lane);
  if (queue == group.copyQueues.end())
    return;
  Copies &copies = group.run.copies;
  if (barrier.tracking.empty() || barrier.tracking.back().first != barrier.phase)
    barrier.tracking.emplace_back(barrier.phase, copies.startPhase(group.size));
  queue->second.track = copies.handOver(queue->second.track, barrier.tracking.back().second);
}

void arrive(Group &group, const Step &step, Bits address, PhaseBarrier &barrier,
            const Lanes &lanes) {
  const PhaseOp op = opOf(step);
  const bool forCopies = op == PhaseOp::Track || op == PhaseOp::TrackAndArrive;
  Lanes arrived;
  const auto release = [&] {
    if (!arrived.empty())
      barrier.released.join(group.ordering.send(std::exchange(arrived, {})));
  };
  for (const Lane lane : lanes) {
    std::int64_t count = op == PhaseOp::Track ? 0 : 1;
    if (forCopies) {
      track(group, barrier, lane);
    } else {
      count = static_cast<std::int64_t>(group.decisive(step, step.in[1], lane));
      group.registers.set(step.result, lane, barrier.phase, 0);
      arrived.push_back(lane);
    }
    barrier.expected -= op == PhaseOp::ArriveAndDrop ? count : 0;
    barrier.pending -= count;
    if (count == 0 || barrier.pending > 0)
      continue;
    release();
    barrier.completed = barrier.released;
    barrier.pending = barrier.expected;
    ++barrier.phase;
    ++group.run.changes;
    releaseWaiters(group, address, barrier);
  }
  release();
}

void test(Group &group, const Step &step, const PhaseBarrier &barrier, const Lanes &lanes) {
  Lanes passing;
  for (const Lane lane : lanes) {
    const bool over = isOver(barrier, opOf(step), group.decisive(step, step.in[1], lane));
    group.registers.set(step.result, lane, over ? 1 : 0, 0);
    if (over)
      passing.push_back(lane);
  }
  acquire(group, barrier, passing);
}

/// Setting a barrier up is a plain write, and so races with a use that nothing orders after it.
std::map<Bits, Lanes> touchBarriers(Group &group, const Step &step, const Lanes &lanes) {
  const bool sets = opOf(step) == PhaseOp::Init;
  Port port(group, step, sets ? Party::Action::Write : Party::Action::Atomic, 0);
  std::map<Bits, Lanes> byAddress;
  for (const Lane lane : lanes) {
    const Bits address = group.decisive(step, step.in[0], lane);
    const Bits operand = sets ? group.decisive(step, step.in[1], lane) : 0;
    port.update(port.aim(lane), barrierBytes,
                [&](Word old) { return Word::of(sets ? operand : old.bits, 0); });
    if (sets)
      group.phaseBarriers[address] = {.expected = static_cast<std::int64_t>(operand),
                                      .pending = static_cast<std::int64_t>(operand)};
    else
      byAddress[address].push_back(lane);
  }
  return byAddress;
}

} // namespace

void arriveAtPhaseBarrier(Group &group, Bundle bundle) {
  const Step &step = group.run.program.steps[bundle.position];
  const PhaseOp op = opOf(step);
  const bool waits = op == PhaseOp::Wait || op == PhaseOp::WaitParity;
  group.ordering.startInstruction();
  for (const auto &[address, lanes] : touchBarriers(group, step, bundle.lanes)) {
    const auto found = group.phaseBarriers.find(address);
    if (found == group.phaseBarriers.end())
      return group.run.log.end(RunResult::End::Stopped,
                               "a barrier is used that its group has not initialised");
    PhaseBarrier &barrier = found->second;
    if (waits) {
      for (const Lane lane : lanes)
        std::ignore = group.decisive(step, step.in[1], lane);
      group.waitingFor(Wait::PhaseBarrier).add({bundle.position, lanes});
      releaseWaiters(group, address, barrier);
    } else if (op == PhaseOp::Test || op == PhaseOp::TestParity) {
      test(group, step, barrier, lanes);
    } else {
      arrive(group, step, address, barrier, lanes);
    }
  }
  if (!waits)
    group.runnable.add({bundle.position + 1, std::move(bundle.lanes)});
}

} // namespace lockstep::simulate

#include "simulate/execute/collective.h"

#include "frontend/builtins/notes.h"
#include "simulate/checks/divergence.h"
#include "simulate/execute/async_copy.h"

#include <limits>

namespace lockstep::simulate {
namespace {

template <class Voters>
void countVotes(Group &group, const Voters &bundles) {
  const std::vector<Step> &steps = group.run.program.steps;
  Bits count = 0;
  Taint taint = 0;
  for (const Bundle &bundle : bundles)
    for (const Lane lane : bundle.lanes) {
      count += group.registers[steps[bundle.position].in[0]][lane];
      taint |= group.registers.taint(steps[bundle.position].in[0], lane);
    }
  for (const Bundle &bundle : bundles)
    for (const Lane lane : bundle.lanes)
      group.registers.set(steps[bundle.position].result, lane, count, taint);
}

/// The threads agree on computed flags. One that is made up is taken to be set.
void passBarrier(Group &group, const Step &step, const Lanes &lanes) {
  const ir::Instruction &barrier = group.run.kernel[step.source];
  if (barrier.op != ir::Op::Barrier || barrier.operands.empty())
    return group.ordering.barrier(lanes, barrier.spaces);
  const auto names = [&](Side side) {
    const Register flag = group.run.program.operand(step, side);
    return group.isInvented(step, flag, lanes.front()) || group.registers[flag][lanes.front()] != 0;
  };
  group.ordering.barrier(lanes, {names(LocalSide), names(GlobalSide), names(ImageSide)});
}

/// What an exclusive scan gives its first thread.
Bits identityOf(ir::AtomicOp op, ir::Type type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Bits all = lowMask(ir::bitsOf(type));
  switch (op) {
  case ir::AtomicOp::And:
  case ir::AtomicOp::UMin: return all;
  case ir::AtomicOp::SMin: return all >> 1;
  case ir::AtomicOp::SMax: return all ^ all >> 1;
  case ir::AtomicOp::Mul: return 1;
  case ir::AtomicOp::FMul: return fromReal(type, 1.0);
  case ir::AtomicOp::FMin: return fromReal(type, infinity);
  case ir::AtomicOp::FMax: return fromReal(type, -infinity);
  default: return 0;
  }
}

/// For the lanes of one sub-group or group that are there. Indices count from lane `first`.
void combine(Group &group, const Step &step, std::span<const Lane> lanes, Lane first) {
  using enum ir::Collective::Kind;
  Registers &registers = group.registers;
  const auto [kind, op] = ir::Collective::unpack(step.operation.immediate);
  const Bits *values = registers[step.in[0]];
  // Which threads are there together is up to the device. A shuffle needs only one of them,
  // and for a run this is the device.
  Taint taint = group.run.kernel[step.source].unsynchronised && kind != Shuffle &&
                        group.run.kernel.purpose == ir::Purpose::Proof
                    ? madeUp
                    : 0;
  if (kind == Broadcast || kind == Shuffle) {
    for (const Lane lane : lanes) {
      const Bits source = first + registers[step.in[1]][lane];
      if (std::ranges::binary_search(lanes, source))
        registers.set(step.result, lane, values[source],
                      taint | registers.taint(step.in[0], static_cast<Lane>(source)) |
                          registers.taint(step.in[1], lane));
      else
        registers.set(step.result, lane, 0, madeUp);
    }
    return;
  }
  Bits total = identityOf(op, step.operation.type);
  for (const Lane lane : lanes) {
    if (kind == ExclusiveScan)
      registers.set(step.result, lane, total, taint);
    total = lane == lanes.front() ? values[lane]
                                  : applyAtomic(op, step.operation.type, total, values[lane], 0);
    taint |= registers.taint(step.in[0], lane);
    if (kind == InclusiveScan)
      registers.set(step.result, lane, total, taint);
  }
  if (kind == Reduce)
    for (const Lane lane : lanes)
      registers.set(step.result, lane, total, taint);
}

} // namespace

void combineAtOnce(Group &group, const Step &step, const Lanes &lanes) {
  const bool forGroup = group.run.kernel[step.source].scope == ir::Scope::Group;
  Lane width = forGroup ? group.size : group.run.subGroupSize;
  if (ir::Collective::unpack(step.operation.immediate).kind == ir::Collective::Kind::Reduce &&
      group.run.kernel[step.source].operands.size() == 2)
    width = static_cast<Lane>(
        std::clamp<Bits>(group.decisive(step, step.in[1], lanes.front()), 1, width));
  forRuns(lanes, width,
          [&](std::span<const Lane> there, Lane first) { combine(group, step, there, first); });
}

void completeSubGroupOperations(Group &group) {
  Bundles &waiting = group.waitingFor(Wait::SubGroup);
  std::vector<bool> done(group.size);
  for (const Bundle &bundle : waiting) {
    const Step &step = group.run.program.steps[bundle.position];
    forRuns(bundle.lanes, group.run.subGroupSize, [&](std::span<const Lane> there, Lane first) {
      if (!haveAllArrived(group, step, there))
        return;
      if (step.operation.op == ir::Op::Collective)
        combine(group, step, there, first);
      else
        group.ordering.synchronise({there.begin(), there.end()},
                                   group.run.kernel[step.source].spaces);
      for (const Lane lane : there)
        done[lane] = true;
    });
  }
  waiting.release(group.runnable, [&](Position, Lane lane) { return done[lane]; });
}

bool completeUnalignedBarrier(Group &group) {
  Bundles &waiting = group.waitingFor(Wait::Group);
  if (waiting.size() < 2 || std::ranges::count(group.waiting, false, &Bundles::empty) != 1)
    return false;
  const auto barrierAt = [&](const Bundle &bundle) -> const ir::Instruction & {
    return group.run.kernel[group.run.program.steps[bundle.position].source];
  };
  const ir::Instruction &first = barrierAt(*waiting.begin());
  Lanes all;
  for (const Bundle &bundle : waiting) {
    if (!frontend::isUnalignedBarrier(barrierAt(bundle)) || barrierAt(bundle).op != first.op ||
        barrierAt(bundle).immediate != first.immediate)
      return false;
    all.append_range(bundle.lanes);
  }
  if (first.op == ir::Op::BarrierCount)
    countVotes(group, waiting);
  std::ranges::sort(all);
  group.ordering.barrier(all, first.spaces);
  waiting.release(group.runnable, [](Position, Lane) { return true; });
  return true;
}

void completeCollective(Group &group) {
  Bundles &waiting = group.waitingFor(Wait::Group);
  const Step &step = group.run.program.steps[waiting.begin()->position];
  if (step.operation.op == ir::Op::GridBarrier) {
    group.awaitsGrid = true;
    return;
  }
  Bundle bundle = waiting.takeEarliest();
  switch (step.operation.op) {
  case ir::Op::AsyncCopy: startGroupCopy(group, step, bundle.lanes); break;
  case ir::Op::AsyncWait: awaitGroupCopies(group, step); break;
  case ir::Op::Collective: combine(group, step, bundle.lanes, 0); break;
  case ir::Op::BarrierCount: countVotes(group, std::span(&bundle, 1)); [[fallthrough]];
  default: passBarrier(group, step, bundle.lanes);
  }
  ++bundle.position;
  group.runnable.add(std::move(bundle));
}

void passGridBarrier(std::span<const std::unique_ptr<Group>> groups) {
  Run &run = groups.front()->run;
  // Joining the clocks takes time for each pair of groups.
  run.log.spend(groups.size() * groups.size());
  Knowledge all;
  for (const std::unique_ptr<Group> &group : groups)
    all.join({.known = group->ordering.send(group->waitingFor(Wait::Group).begin()->lanes).known});
  for (const std::unique_ptr<Group> &group : groups) {
    Bundle bundle = group->waitingFor(Wait::Group).takeEarliest();
    group->ordering.barrier(bundle.lanes, allSpaces);
    group->ordering.receive(bundle.lanes, all);
    group->awaitsGrid = false;
    ++bundle.position;
    group->runnable.add(std::move(bundle));
  }
  for (const std::shared_ptr<Storage> &storage : run.globals)
    if (storage != nullptr && storage->screen &&
        std::ranges::all_of(groups,
                            [&](const std::unique_ptr<Group> &group) {
                              const Intervals &intervals = group->ordering.intervals();
                              return intervals.settled(storage->screen->side()) == intervals.now();
                            }) &&
        !run.program.copiesAsynchronously)
      storage->screen->clear();
  // The groups that were left out would have made their writes by now.
  if (!run.grid.isWhole())
    for (ir::ObjectId object = 0; object < run.globals.size(); ++object)
      if (run.globals[object] != nullptr && run.program.flow.isContended(object))
        run.globals[object]->region.castDoubt();
}

} // namespace lockstep::simulate

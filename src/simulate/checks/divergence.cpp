#include "simulate/checks/divergence.h"

#include "frontend/builtins/notes.h"

namespace lockstep::simulate {
namespace {

using Cause = Finding::Cause;

/// A thread that keeps others from going on.
struct Dissent {
  Lane lane = ir::none;
  Cause cause = Cause::Plain;
};

/// Where a thread waits; null if it has ended.
const Step *stepOf(const Group &group, Lane lane) {
  for (const Bundles &bundles : group.waiting)
    for (const Bundle &bundle : bundles)
      if (std::ranges::binary_search(bundle.lanes, lane))
        return &group.run.program.steps[bundle.position];
  return nullptr;
}

Party partyAt(const Group &group, Lane lane, const Step *step) {
  if (step == nullptr)
    return group.run.log.party(group.thread(lane), ir::none, Party::Action::Exit);
  Party party = group.run.log.party(group.thread(lane), step->source, Party::Action::Wait);
  if (step->waits == Wait::Warp)
    party.value = group.registers[step->in[0]][lane];
  return party;
}

void report(Group &group, Cause cause, std::vector<Party> parties,
            std::vector<std::int64_t> operands = {}) {
  // A branch on a made-up value that leads to any such step has put the rest of the run in doubt.
  group.run.log.report({.kind = DefectKind::Divergence,
                        .cause = cause,
                        .parties = std::move(parties),
                        .operands = std::move(operands)});
  group.run.log.end(RunResult::End::Stopped, "threads diverged");
}

void report(Group &group, Lane lane, const Step &step, Dissent dissent) {
  if (group.isAstray(lane) || group.isAstray(dissent.lane))
    group.run.log.doubtWhatFollows();
  report(group, dissent.cause,
         {partyAt(group, lane, &step), partyAt(group, dissent.lane, stepOf(group, dissent.lane))});
}

/// A lane that the mask of `lane` names, and that waits for something else.
Dissent findAbsentee(const Group &group, Lane lane, const Step &step) {
  const Bits mask = group.registers[step.in[0]][lane];
  const Lane first = lane - lane % ir::warpWidth;
  for (Lane other = first; other < std::min(first + ir::warpWidth, group.size); ++other) {
    const Step *theirs = stepOf(group, other);
    if (theirs == nullptr && frontend::needsEveryLane(group.run.kernel[step.source]))
      return {other};
    if ((mask >> (other - first) & 1) == 0 || theirs == nullptr)
      continue;
    if (theirs->waits != Wait::Warp || theirs->operation.immediate != step.operation.immediate)
      return {other};
    if (group.registers[theirs->in[0]][other] != mask)
      return {other, Cause::OtherMask};
  }
  return {lane};
}

/// The registers in which the threads at a collective call must agree.
std::vector<std::pair<Register, Cause>> agreedRegisters(const Program &program, const Step &step) {
  const ir::Kernel &kernel = program.kernel;
  const ir::Op op = step.operation.op;
  std::vector<std::pair<Register, Cause>> agreed;
  for (ir::LoopId loop = kernel.blocks[step.block].loop; loop != ir::none;
       loop = kernel.loops[loop].parent)
    if (program.loops[loop].mustAgree)
      agreed.emplace_back(program.loops[loop].counter, Cause::OtherIteration);
  if (op == ir::Op::AsyncCopy || op == ir::Op::AsyncWait || op == ir::Op::Barrier)
    for (std::size_t i = 0; i < kernel[step.source].operands.size(); ++i)
      agreed.emplace_back(program.operand(step, i), Cause::OtherOperands);
  if (op == ir::Op::Collective &&
      ir::Collective::unpack(step.operation.immediate).kind == ir::Collective::Kind::Broadcast)
    agreed.emplace_back(step.in[1], Cause::OtherOperands);
  return agreed;
}

/// Of the lanes from `first` to `end` that are not there, a live one if there is any.
Lane findMissing(const Group &group, const Step &step, std::span<const Lane> there, Lane first,
                 Lane end) {
  Lane ended = ir::none;
  auto next = there.begin();
  for (Lane lane = first; lane < end && there.size() < end - first; ++lane) {
    if (next != there.end() && *next == lane)
      ++next;
    else if (!group.exited[lane])
      return lane;
    else
      ended = std::min(ended, lane);
  }
  const bool needsAll =
      group.run.kernel.language == ir::Language::OpenCL || step.operation.op == ir::Op::GridBarrier;
  return needsAll ? ended : ir::none;
}

Dissent findDissenter(Group &group, const Step &step, std::span<const Lane> there) {
  const Lane width = step.waits == Wait::Group ? group.size : group.run.subGroupSize;
  const Lane first = there.front() - there.front() % width;
  if (const Lane missing =
          findMissing(group, step, there, first, std::min(first + width, group.size));
      missing != ir::none)
    return {missing};
  for (const auto &[r, cause] : agreedRegisters(group.run.program, step)) {
    const Bits *values = group.registers[r];
    if (group.registers.mayBeTainted(r) &&
        std::ranges::any_of(there, [&](Lane lane) { return group.isInvented(step, r, lane); }))
      group.run.log.doubtWhatFollows();
    if (areConsecutive(there) &&
        std::equal(values + there.front(), values + there.back(), values + there.front() + 1))
      continue;
    for (const Lane lane : there)
      if (values[lane] != values[there.front()])
        return {lane, cause};
  }
  return {};
}

void reportNamedBarrier(Group &group, Lane lane, const Step &step) {
  const Bits id = group.registers[step.in[0]][lane];
  if (id == 0 && !group.waitingFor(Wait::Group).empty())
    return group.run.log.end(RunResult::End::Stopped, "barrier 0 is used in two forms at once");
  const auto barrier = group.namedBarriers.find(id);
  if (barrier != group.namedBarriers.end() && std::ranges::contains(barrier->second.waiting, lane))
    return report(group, Cause::TooFewArrivals, {partyAt(group, lane, &step)},
                  {std::int64_t{barrier->second.warps} * ir::warpWidth,
                   static_cast<std::int64_t>(barrier->second.threads)});
  // Its warp has not been counted, so some lane of that is elsewhere.
  Lane other = lane - lane % ir::warpWidth;
  for (; other + 1 < group.size; ++other)
    if (const Step *theirs = stepOf(group, other);
        theirs != nullptr &&
        (theirs->waits != Wait::NamedBarrier || group.registers[theirs->in[0]][other] != id))
      break;
  report(group, lane, step, {other});
}

void reportPhaseBarrier(Group &group, Lane lane, const Step &step) {
  const PhaseBarrier &barrier = group.phaseBarriers.at(group.registers[step.in[0]][lane]);
  report(group, Cause::TooFewArrivals, {partyAt(group, lane, &step)},
         {barrier.expected - barrier.pending, barrier.expected});
}

} // namespace

bool haveAllArrived(Group &group, const Step &step, std::span<const Lane> there) {
  return findDissenter(group, step, there).lane == ir::none;
}

bool checkArrival(Group &group) {
  // A wait for few threads is the likelier to be at fault.
  const Bundle &bundle = *std::ranges::find_if_not(group.waiting, &Bundles::empty)->begin();
  const Step &step = group.run.program.steps[bundle.position];
  const Lane lane = bundle.lanes.front();
  std::span<const Lane> there = bundle.lanes;
  switch (step.waits) {
  case Wait::Warp: report(group, lane, step, findAbsentee(group, lane, step)); return false;
  case Wait::NamedBarrier: reportNamedBarrier(group, lane, step); return false;
  case Wait::PhaseBarrier: reportPhaseBarrier(group, lane, step); return false;
  case Wait::SubGroup: {
    const Lane width = group.run.subGroupSize;
    there = {there.begin(), std::ranges::lower_bound(there, lane - lane % width + width)};
    break;
  }
  default: break;
  }
  const Dissent dissent = findDissenter(group, step, there);
  if (dissent.lane != ir::none)
    report(group, lane, step, dissent);
  return dissent.lane == ir::none;
}

bool checkMasks(Group &group, const Bundle &arriving) {
  const Step &step = group.run.program.steps[arriving.position];
  for (const Lane lane : arriving.lanes) {
    if ((group.decisive(step, step.in[0], lane) >> lane % ir::warpWidth & 1) == 0) {
      report(group, Cause::MaskLacksCaller, {partyAt(group, lane, &step)});
      return false;
    }
  }
  return true;
}

void reportOtherCount(Group &group, const NamedBarrier &barrier, Lane lane, const Step &step) {
  report(group, Cause::OtherOperands,
         {partyAt(group, barrier.first, &group.run.program.steps[barrier.position]),
          partyAt(group, lane, &step)});
}

void reportAbsentGroup(Group &group, GroupIndex ended) {
  const Lane lane = group.waitingFor(Wait::Group).begin()->lanes.front();
  report(group, Cause::Plain,
         {partyAt(group, lane, stepOf(group, lane)),
          group.run.log.party({ended, 0}, ir::none, Party::Action::Exit)});
}

} // namespace lockstep::simulate

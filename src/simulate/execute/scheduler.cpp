#include "simulate/execute/scheduler.h"

#include "simulate/checks/divergence.h"
#include "simulate/checks/values.h"
#include "simulate/execute/annotation.h"
#include "simulate/execute/async_copy.h"
#include "simulate/execute/branch.h"
#include "simulate/execute/collective.h"
#include "simulate/execute/compute.h"
#include "simulate/execute/images.h"
#include "simulate/execute/memory.h"
#include "simulate/execute/named_barrier.h"
#include "simulate/execute/phase_barrier.h"
#include "simulate/execute/print.h"
#include "simulate/execute/shuffled_order.h"
#include "simulate/execute/tracing.h"
#include "simulate/execute/warp.h"

#include <deque>
#include <ranges>

namespace lockstep::simulate {
namespace {

using ir::Op;

/// For all the groups that have started and not finished.
constexpr std::uint64_t maxRegisterBytes = std::uint64_t{1} << 29;
constexpr std::uint64_t maxResidentGroups = 1024;
/// How often each group may poll in vain before the run counts as hung.
constexpr std::uint64_t maxIdleTurns = 1000;
constexpr std::uint64_t stepsBetweenLimitChecks = 1U << 16;
constexpr Tick lastTick = 0xf000'0000;

void setLength(Group &group, const Step &step, const Lanes &lanes) {
  const auto bytes = static_cast<std::int64_t>(group.decisive(step, step.in[0], lanes.front()));
  group.storage[step.operation.immediate]->region.setLength(
      static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0)));
}

/// For a step at which no thread waits.
void execute(Group &group, const Step &step, const Lanes &lanes) {
  Run &run = group.run;
  group.ordering.startInstruction();
  switch (step.operation.op) {
  case Op::Load: load(group, step, lanes); break;
  case Op::Store: store(group, step, lanes); break;
  case Op::Atomic: readModifyWrite(group, step, lanes); break;
  case Op::Copy: copyBytes(group, step, lanes); break;
  case Op::Set: setBytes(group, step, lanes); break;
  case Op::ImageQuery: queryImage(group, step, lanes); break;
  case Op::ImageRead: readImage(group, step, lanes); break;
  case Op::ImageWrite: writeImage(group, step, lanes); break;
  case Op::Print: print(group, step, lanes); break;
  case Op::Fence: group.ordering.fence(lanes, run.kernel[step.source]); break;
  case Op::ThreadCopy: startThreadCopies(group, step, lanes); break;
  case Op::AwaitCopies: awaitThreadCopies(group, step, lanes); break;
  case Op::Collective: combineAtOnce(group, step, lanes); break;
  case Op::Entries: watchEntries(group, step, lanes); break;
  case Op::CheckIndex: checkSubscript(group, step, lanes); break;
  case Op::Assert: checkAssertion(group, step, lanes); break;
  case Op::Invariant:
    if (static_cast<ir::InvariantKind>(step.operation.immediate) == ir::InvariantKind::Stated)
      checkAssertion(group, step, lanes);
    break;
  case Op::Other:
  case Op::OtherEnabled: askOtherThread(group, step, lanes); break;
  case Op::Accessed:
  case Op::AccessedOffset: recallAccess(group, step, lanes); break;
  case Op::PointerOffset:
  case Op::PointerBase: splitPointer(group, step, lanes); break;
  case Op::Assume:
  case Op::Require: checkAssumption(group, step, lanes); break;
  case Op::SetLength: setLength(group, step, lanes); break;
  case Op::Unsupported:
    run.log.end(RunResult::End::Stopped, run.kernel.notes[step.operation.immediate],
                run.log.party(group.thread(lanes.front()), step.source, Party::Action::Compute));
    break;
  default: compute(group, step, lanes);
  }
}

/// Takes over a bundle at a step where its threads may have to wait for others.
void arrive(Group &group, Wait wait, Bundle bundle) {
  if (wait == Wait::Warp)
    return arriveAtWarpOperation(group, std::move(bundle));
  if (wait == Wait::PhaseBarrier)
    return arriveAtPhaseBarrier(group, std::move(bundle));
  group.waitingFor(wait).add(std::move(bundle));
  if (wait == Wait::SubGroup)
    completeSubGroupOperations(group);
  else if (wait == Wait::NamedBarrier)
    completeNamedBarriers(group);
}

/// Lanes that have ended since may have been all that an operation waited for.
void discountExits(Group &group) {
  if (!group.waitingFor(Wait::Warp).empty())
    completeWarpOperations(group);
  if (!group.waitingFor(Wait::SubGroup).empty())
    completeSubGroupOperations(group);
  if (!group.waitingFor(Wait::NamedBarrier).empty())
    completeNamedBarriers(group);
}

/// Makes an atomic for one lane after another, and has them all yield once it changes memory.
void interleave(Group &group, const Step &step, Bundle bundle) {
  const std::uint64_t changes = group.run.changes;
  auto next = bundle.lanes.begin();
  while (next != bundle.lanes.end() && group.run.changes == changes)
    execute(group, step, {*next++});
  (group.run.changes == changes ? group.runnable : group.yielded)
      .add({bundle.position + 1, {bundle.lanes.begin(), next}});
  if (next != bundle.lanes.end())
    group.yielded.add({bundle.position, {next, bundle.lanes.end()}});
}

/// Runs the earliest bundle until it waits, leaves its block or catches up with another.
void advance(Group &group) {
  Log &log = group.run.log;
  Bundle bundle = group.runnable.takeEarliest();
  const Position next = group.runnable.empty() ? ir::none : group.runnable.begin()->position;
  for (; bundle.position != next && !log.hasEnded(); ++bundle.position) {
    const Step &step = group.run.program.steps[bundle.position];
    log.spend(bundle.lanes.size());
    if (group.run.options.traces != nullptr) [[unlikely]]
      extendTraces(group, bundle);
    if (step.source == ir::none)
      return leaveBlock(group, step, std::move(bundle.lanes));
    if (step.waits != Wait::None)
      return arrive(group, step.waits, std::move(bundle));
    if (parksAt(group, step))
      return group.parked.add(std::move(bundle));
    if (group.run.options.interleaves && isAtomic(group.run.kernel[step.source]))
      return interleave(group, step, std::move(bundle));
    execute(group, step, bundle.lanes);
  }
  group.runnable.add(std::move(bundle));
}

void resumeParked(Group &group) {
  Bundle bundle = unpark(group);
  execute(group, group.run.program.steps[bundle.position++], bundle.lanes);
  group.runnable.add(std::move(bundle));
}

/// Once any of the host's threads has seen something, the launch will start again on one.
void checkTeam(Run &run) {
  if (run.team->size() > 1 && (run.team->hasGivenUp() || !run.log.isUneventful()))
    run.log.end(RunResult::End::Stopped, "the pass was given up");
}

/// Runs a group until it has finished, or has nothing to do but poll or wait for the grid.
void takeTurn(Group &group) {
  Log &log = group.run.log;
  if (!group.yielded.empty())
    group.runnable = std::exchange(group.yielded, {});
  for (std::uint64_t nextCheck = 0; !log.hasEnded();) {
    log.spend(group.ordering.takeEffort());
    if (log.steps() >= nextCheck) {
      group.checkMemoryLimit();
      checkTeam(group.run);
      if (group.ordering.now() > lastTick)
        log.end(RunResult::End::OutOfSteps, "a group has synchronised too often to count");
      nextCheck = log.steps() + stepsBetweenLimitChecks;
    }
    if (group.runnable.empty())
      discountExits(group);
    if (!group.runnable.empty())
      advance(group);
    else if (!group.parked.empty())
      resumeParked(group);
    else if (!group.yielded.empty() || group.awaitsGrid || group.noneWaits())
      return;
    else if (!completeUnalignedBarrier(group) && checkArrival(group))
      completeCollective(group);
  }
}

void noteVisits(const Group &group) {
  for (ir::BlockId block = 0; block < group.visits.size(); ++block)
    if (!group.visits[block].empty())
      group.run.log.noteVisits(block, group.visits[block]);
}

} // namespace

void runGrid(Run &run) {
  const std::uint64_t groupBytes =
      std::uint64_t{run.program.registers.count} * run.grid.groupSize() * sizeof(Bits);
  const std::uint64_t capacity =
      std::min(maxRegisterBytes / run.team->size() / groupBytes, maxResidentGroups);
  if (capacity == 0)
    return run.log.end(RunResult::End::Stopped, "the group is too large to simulate");

  std::deque<std::unique_ptr<Group>> resident;
  std::vector<std::unique_ptr<Group>> atGridBarrier;
  std::optional<GroupIndex> finished;
  Team::Share share = run.team->take();
  std::uint64_t idleTurns = 0;
  while (!run.log.hasEnded()) {
    if (share.next == share.end && share.end < run.grid.groupCount())
      share = run.team->take();
    if (share.next < share.end && resident.size() + atGridBarrier.size() < capacity &&
        idleTurns >= resident.size()) {
      resident.push_front(std::make_unique<Group>(run, share.next++));
      idleTurns = 0;
    }
    if (resident.empty()) {
      if (atGridBarrier.empty())
        break;
      if (finished) {
        reportAbsentGroup(*atGridBarrier.front(), *finished);
      } else if (share.next < share.end) {
        run.log.end(RunResult::End::Stopped, "the grid is too large to simulate all at once");
      } else {
        passGridBarrier(atGridBarrier);
        resident.append_range(std::exchange(atGridBarrier, {}) | std::views::as_rvalue);
      }
      continue;
    }
    std::unique_ptr<Group> group = std::move(resident.front());
    resident.pop_front();
    const std::uint64_t changes = run.changes + run.progress;
    takeTurn(*group);
    if (group->awaitsGrid) {
      atGridBarrier.push_back(std::move(group));
      continue;
    }
    if (group->yielded.empty()) {
      if (!run.log.hasEnded())
        checkGroupCopiesEnded(*group);
      noteVisits(*group);
      finished = group->index;
      group->retire();
      if (resident.empty() && atGridBarrier.empty() && !run.watchesGlobals)
        run.copies = {};
      continue;
    }
    // A group that polls may also write, so a turn that changes memory counts for starting
    // another group, but not towards a hang.
    resident.push_back(std::move(group));
    if (run.changes + run.progress == changes)
      ++idleTurns;
    else
      idleTurns = run.options.interleaves ? 0 : std::min(idleTurns + 1, resident.size());
    if (idleTurns <= maxIdleTurns * resident.size())
      continue;
    if (run.team->waitForOthers())
      idleTurns = resident.size();
    else
      run.log.end(RunResult::End::OutOfSteps, "threads wait for a write that never comes");
  }
  resident.append_range(atGridBarrier | std::views::as_rvalue);
  for (const std::unique_ptr<Group> &group : resident)
    noteVisits(*group);
}

} // namespace lockstep::simulate

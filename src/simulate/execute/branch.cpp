#include "simulate/execute/branch.h"

namespace lockstep::simulate {
namespace {

// A loop that branches on plain loads is more often a search than a wait, and is given longer.
constexpr std::uint32_t idleIterationsOnAtomics = 2;
constexpr std::uint32_t idleIterationsOnLoads = 1024;
constexpr std::uint32_t iterationsBetweenYields = 4096;
/// In a run of the whole grid each yield starts another group, which takes memory.
constexpr std::uint32_t patienceWithSearches = 64;

/// A real run might have gone the other way. So the thread is astray until the paths meet, and all
/// that either path does to other threads or to memory is in doubt.
void doubtBranch(Group &group, const Step &step, const Lanes &lanes) {
  Run &run = group.run;
  const Influence *influence = nullptr;
  for (const Lane lane : lanes) {
    const Taint taint = group.registers.taint(step.in[0], lane);
    if (taint == 0 || group.isAstray(lane))
      continue;
    run.log.noteUse(taint, group.thread(lane), run.kernel.blocks[step.block].condition);
    if (!isDoubtful(taint))
      continue;
    influence = &run.program.flow.influenceOf(step.block);
    group.rejoinsAt[lane] = influence->join;
    ++group.astray;
  }
  if (influence == nullptr)
    return;
  for (const ir::ObjectId object : influence->written)
    group.storage[object]->region.castDoubt();
  if (influence->assumes)
    run.log.doubtEverything();
  if (influence->synchronises)
    run.log.doubtWhatFollows();
}

LOCKSTEP_VECTORISED void copyLanes(Bits *to, const Bits *from, const Lanes &lanes) {
  forEach(lanes, [=](std::size_t lane) { to[lane] = from[lane]; });
}

LOCKSTEP_VECTORISED void countIteration(Bits *iteration, bool repeats, const Lanes &lanes) {
  forEach(lanes, [=](std::size_t lane) { iteration[lane] = repeats ? iteration[lane] + 1 : 0; });
}

LOCKSTEP_VECTORISED std::size_t countTrue(const Bits *condition, const Lanes &lanes) {
  std::size_t count = 0;
  forEach(lanes, [&](std::size_t lane) { count += condition[lane]; });
  return count;
}

void makeMoves(Group &group, const Edge &edge, const Lanes &lanes) {
  Registers &registers = group.registers;
  for (const Move &move : edge.moves) {
    copyLanes(registers[move.to], registers[move.from], lanes);
    if (group.astray == 0 && registers.isClean(move.from, lanes)) {
      registers.clearTaint(move.to, lanes);
      continue;
    }
    for (const Lane lane : lanes) {
      const Taint taint = registers.taint(move.from, lane);
      const Bits unknown = registers.unknownBits(move.from, lane);
      registers.setTaint(move.to, lane, taint | (group.isAstray(lane) ? madeUp : 0));
      if ((taint & partlyUninitialised) != 0)
        registers.setUnknownBits(move.to, lane, unknown, 64);
    }
  }
}

bool shouldYield(Group &group, ir::LoopId loop) {
  const Polling polling = group.run.program.loops[loop].polling;
  if (polling == Polling::None)
    return false;
  Group::Poll &poll = group.polls[loop];
  const bool idle = std::exchange(poll.changesSeen, group.run.changes) == group.run.changes;
  poll.idleIterations = idle ? poll.idleIterations + 1 : 0;
  const bool isSearch =
      group.run.isFlat && polling == Polling::Loads && !group.run.program.loops[loop].onlyWaits;
  const std::uint32_t scale = isSearch ? patienceWithSearches : 1;
  const std::uint32_t patience =
      polling == Polling::Atomics ? idleIterationsOnAtomics : idleIterationsOnLoads;
  if (poll.idleIterations < patience * scale && ++poll.iterations < iterationsBetweenYields * scale)
    return false;
  poll.idleIterations = 0;
  poll.iterations = 0;
  return true;
}

/// Whether a thread could overtake one of these lanes with which it runs in lock-step.
bool breaksLockStep(const Group &group, const Lanes &yielding) {
  const Lane width = group.run.options.checks.lockStepWidth;
  const auto runOf = [width](Lane lane) { return lane / width; };
  return width > 1 && std::ranges::any_of(group.runnable, [&](const Bundle &bundle) {
           return std::ranges::any_of(bundle.lanes, [&](Lane lane) {
             return std::ranges::binary_search(yielding, runOf(lane), {}, runOf);
           });
         });
}

void follow(Group &group, const Edge &edge, Lanes lanes) {
  makeMoves(group, edge, lanes);
  if (group.astray != 0) {
    for (const Lane lane : lanes) {
      if (group.rejoinsAt[lane] == edge.target) {
        group.rejoinsAt[lane] = 0;
        --group.astray;
      }
    }
  }
  if (!group.visits.empty()) {
    group.visits[edge.target].resize(group.size);
    forEach(lanes,
            [visits = group.visits[edge.target].data()](std::size_t lane) { ++visits[lane]; });
  }
  if (edge.repeats && group.run.options.device && !group.run.program.loops[edge.loop].onlyWaits)
    ++group.run.progress;

  if (edge.loop != ir::none && group.run.program.loops[edge.loop].counter != zeroRegister)
    countIteration(group.registers[group.run.program.loops[edge.loop].counter], edge.repeats,
                   lanes);
  const bool yields = edge.repeats && shouldYield(group, edge.loop);
  if (yields && breaksLockStep(group, lanes))
    group.run.log.doubtWhatFollows();
  (yields ? group.yielded : group.runnable).add({edge.position, std::move(lanes)});
}

} // namespace

void leaveBlock(Group &group, const Step &step, Lanes lanes) {
  const std::vector<Edge> &edges = group.run.program.edges[step.block];
  if (edges.empty()) {
    // Nobody asks once the last thread has ended.
    if (!group.runnable.empty() || !group.yielded.empty() || !group.parked.empty() ||
        !group.noneWaits())
      for (const Lane lane : lanes)
        group.exited[lane] = true;
    return;
  }
  std::size_t taken = lanes.size();
  const Bits *condition = group.registers[step.in[0]];
  if (edges.size() == 2) {
    if (!group.registers.isClean(step.in[0], lanes))
      doubtBranch(group, step, lanes);
    taken = countTrue(condition, lanes);
  }
  if (taken == 0 || taken == lanes.size()) {
    follow(group, edges[taken == 0 ? 1 : 0], std::move(lanes));
    return;
  }
  std::array<Lanes, 2> parts;
  parts[0].resize(taken + 1);
  parts[1].resize(lanes.size() - taken + 1);
  // Each lane is put in both, and kept by one, which spares the host a branch.
  Lane *yes = parts[0].data();
  Lane *no = parts[1].data();
  for (const Lane lane : lanes) {
    *yes = *no = lane;
    yes += condition[lane];
    no += 1 - condition[lane];
  }
  parts[0].pop_back();
  parts[1].pop_back();
  // Lanes that repeat a loop go last, so that a yield sees those that leave it.
  const std::size_t first = edges[0].repeats ? 1 : 0;
  follow(group, edges[first], std::move(parts[first]));
  follow(group, edges[1 - first], std::move(parts[1 - first]));
}

} // namespace lockstep::simulate

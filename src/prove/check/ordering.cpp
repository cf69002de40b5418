#include "prove/check/ordering.h"

#include "prove/model/lanes.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <map>
#include <utility>

namespace lockstep::prove {
namespace {

Term sameIteration(TermPool &pool, const std::vector<Term> &first, const std::vector<Term> &second,
                   Substitution &secondThread) {
  std::vector<Term> equalities;
  equalities.reserve(first.size());
  for (std::size_t i = 0; i < first.size(); ++i)
    equalities.push_back(equal(first[i], secondThread(second[i])));
  return allOf(pool, equalities);
}

std::vector<Term> countersAround(const Problem &problem, ir::BlockId block) {
  std::vector<Term> counters;
  for (const ir::LoopId loop : loopsAround(problem.kernel, block))
    counters.push_back(problem.model.loops[loop].counter);
  return counters;
}

const Event &eventAt(const Problem &problem, ir::ValueId site) {
  return *std::ranges::find(problem.model.synchronisations, site, &Event::site);
}

/// That the thread is at a point, and came there by way of this origin.
Term cameFrom(const Problem &problem, const Point &at, const Origin &origin) {
  return problem.being({at.block, at.guard && origin.condition, at.facts}, origin.iteration);
}

} // namespace

bool mayRaceInOneThread(const Access &a, const Access &b) {
  return a.async || b.async || a.batch.exists() || b.batch.exists() || a.anyLane != b.anyLane;
}

Ordering::Ordering(Problem &asked, const Checks &wanted, const ExitedThreads &absent, Fenced memory)
    : problem_(asked), checks_(wanted), exited_(absent), barriers_(barriersOrdering(asked, memory)),
      hasThreadCopies_(asked.kernel.uses(ir::Op::ThreadCopy)) {
  const ir::Kernel &kernel = problem_.kernel;
  const AccessModel &model = problem_.model;
  std::map<ir::ValueId, Term> widths;
  for (const Event &event : model.synchronisations)
    if (event.reach == ir::Scope::Warp && event.orders.*memory && !exited_.contains(event.site))
      if (const Term width = widthOrdered(event); width.exists())
        widths[event.site] = width;
  for (const auto &[site, width] : widths)
    if (!std::ranges::contains(teams_, width, &TeamBarriers::width))
      teams_.push_back({width, History::ofBarriers(kernel, model, [&](const Event &event) {
                          return widths.contains(event.site) &&
                                 remainder(widths.at(event.site), width).is(0);
                        })});
  if (kernel.uses(ir::Op::GridBarrier))
    gridBarriers_.emplace(History::ofBarriers(
        kernel, model, [](const Event &event) { return event.reach == ir::Scope::Device; }));
  if (std::ranges::any_of(model.accesses, &Access::async))
    copies_.emplace(History::ofPendingCopies(kernel, model));
}

/// The longest runs of threads that each take part in a barrier as a whole, if there are any.
Term Ordering::widthOrdered(const Event &event) {
  if (problem_.kernel[event.site].op != ir::Op::Warp)
    return event.team;
  const Term mask = event.values[0];
  const Term leftOut =
      problem_.being(event.at, {mask}) && problem_.alongside(problem_.background) &&
      !laneIsIn(mask, remainder(problem_.alongside(problem_.space.linearId()), ir::warpWidth));
  for (Int lanes = ir::warpWidth; lanes > 1; lanes /= 2)
    if (const Term width = problem_.pool.constant(lanes);
        problem_.solver.refutes(leftOut && problem_.sameTeam(width), Effort::Brief))
      return width;
  return {};
}

PlacedAccess Ordering::place(const Access &access) const {
  const auto at = [&](const std::optional<History> &history) {
    return history ? history->at(access.at.block, access.site) : Origins{};
  };
  PlacedAccess placed{.access = &access,
                      .made = problem_.being(access.at, {access.offset}),
                      .lastBarrier = barriers_.at(access.at.block, access.site),
                      .lastGridBarrier = at(gridBarriers_),
                      .pendingCopies = at(copies_)};
  if (const ir::ValueId passed = access.alsoAfter; passed != ir::none)
    placed.lastBarrier.append_range(barriers_.at(problem_.kernel.blockOf(passed), passed + 1));
  for (const TeamBarriers &team : teams_)
    placed.lastTeamBarriers.push_back(team.history.at(access.at.block, access.site));
  return placed;
}

bool Ordering::mayBeUnordered(const PlacedAccess &first, const PlacedAccess &second) const {
  return copies_ || !exited_.empty() || first.access->batch.exists() ||
         second.access->batch.exists() || shareABarrier(first.lastBarrier, second.lastBarrier);
}

History barriersOrdering(const Problem &problem, Fenced memory) {
  return History::ofBarriers(problem.kernel, problem.model, [&](const Event &event) {
    return event.reach >= ir::Scope::Group && event.orders.*memory;
  });
}

bool shareABarrier(const Origins &first, const Origins &second) {
  return std::ranges::any_of(first, [&](const Origin &mine) {
    return std::ranges::contains(second, mine.site, &Origin::site);
  });
}

std::vector<Term> sameInterval(const Problem &problem, const Point &firstAt, const Origins &first,
                               const Point &secondAt, const Origins &second,
                               Substitution &asSecond) {
  std::vector<Term> cases;
  for (const Origin &mine : first)
    for (const Origin &theirs : second)
      if (mine.site == theirs.site)
        cases.push_back(cameFrom(problem, firstAt, mine) &&
                        asSecond(cameFrom(problem, secondAt, theirs)) &&
                        sameIteration(problem.pool, mine.iteration, theirs.iteration, asSecond));
  return cases;
}

/// The first thread starts its copy before the barrier that the second passed last, and has not
/// waited for it by then.
std::vector<Term> Ordering::stillPending(const Access &copy, const Access &later,
                                         const Origins &barriers) {
  std::vector<Term> cases;
  for (const Origin &passed : barriers) {
    if (!copy.batch.exists() || passed.site == ir::none)
      continue;
    const Event &event = eventAt(problem_, passed.site);
    Substitution atBarrier;
    for (std::size_t i = 0; const Term counter : countersAround(problem_, event.at.block))
      atBarrier.bind(counter, problem_.inGroup(passed.iteration[i++]));
    Term pending = problem_.precedes({copy.site, copy.at.block}, problem_.itself,
                                     {event.site, event.at.block}, atBarrier);
    if (event.landed.exists() && !exited_.contains(event.site))
      pending = pending && atBarrier(problem_.being(event.at, {event.landed})) &&
                problem_.being(copy.at, {copy.batch}) && atBarrier(event.landed) <= copy.batch;
    cases.push_back(pending && problem_.inGroup(cameFrom(problem_, later.at, passed)));
  }
  return cases;
}

/// The cases in which none of some barriers lies between one access's end and the other's start.
std::vector<Term> Ordering::notSeparated(const Access &a, const Origins &first, const Access &b,
                                         const Origins &second) {
  std::vector<Term> cases = sameInterval(problem_, a.at, first, b.at, second, problem_.inGroup);
  cases.append_range(stillPending(a, b, second));
  for (const Term swapped : stillPending(b, a, first))
    cases.push_back(problem_.inGroup(swapped));
  return cases;
}

/// That one thread asks for both accesses, and they are not ordered by that.
Term Ordering::unorderedInThread(const Access &a, const Access &b) {
  const auto during = [&](const Access &copy, const Access &other) {
    if (!copy.batch.exists())
      return problem_.pool.truth(false);
    const Term later = problem_.precedes({copy.site, copy.at.block}, problem_.itself,
                                         {other.site, other.at.block}, problem_.inGroup);
    return !other.landed.exists()
               ? later
               : later && problem_.being(copy.at, {copy.batch}) &&
                     problem_.inGroup(problem_.being(other.at, {other.landed})) &&
                     problem_.inGroup(other.landed) <= copy.batch;
  };
  return a.anyLane != b.anyLane ? problem_.model.always
                                : during(a, b) || problem_.inGroup(during(b, a));
}

Term Ordering::unorderedInTeams(const PlacedAccess &first, const PlacedAccess &second) {
  const Access &a = *first.access;
  const Access &b = *second.access;
  Term unordered = problem_.model.always;
  for (std::size_t i = 0; i < teams_.size(); ++i)
    if (const Term width = teams_[i].width;
        !(a.anyLane || b.anyLane) || remainder(width, ir::warpWidth).is(0))
      unordered = unordered && (!problem_.sameTeam(width) ||
                                anyOf(problem_.pool, notSeparated(a, first.lastTeamBarriers[i], b,
                                                                  second.lastTeamBarriers[i])));
  if (checks_.lockStepWidth == 0 || a.batch.exists() || b.batch.exists())
    return unordered;
  // A vector store or a copy is many instructions here, but one in the source.
  const bool sameInstruction =
      a.at.block == b.at.block &&
      problem_.kernel[a.site].location == problem_.kernel[b.site].location &&
      (a.site == b.site || (a.mode != Access::Mode::Read && b.mode != Access::Mode::Read));
  const std::vector<Term> counters = countersAround(problem_, a.at.block);
  const Term together = sameInstruction
                            ? sameIteration(problem_.pool, counters, counters, problem_.inGroup)
                            : problem_.pool.truth(false);
  return unordered &&
         (!problem_.sameTeam(problem_.pool.constant(checks_.lockStepWidth)) || together);
}

/// The second thread exits with no barrier after its access, and the first goes on past one.
std::vector<Term> Ordering::afterExit(const PlacedAccess &live, const PlacedAccess &exiting) {
  std::vector<Term> cases;
  for (const Origin &passed : live.lastBarrier) {
    const auto absences = exited_.find(passed.site);
    if (absences == exited_.end())
      continue;
    // At its exit the thread needs variables of its own for earlier iterations.
    Substitution atExit;
    for (const Term counter : problem_.model.counters)
      atExit.bind(counter, twinOf(twinOf(counter)));
    std::vector<Term> ends;
    for (const Point &end : problem_.model.returns)
      for (const Origin &last : barriers_.at(end.block, ir::none))
        for (const Origin &own : exiting.lastBarrier)
          if (own.site == last.site)
            ends.push_back(cameFrom(problem_, exiting.access->at, own) &&
                           atExit(cameFrom(problem_, end, last)) &&
                           sameIteration(problem_.pool, own.iteration, last.iteration, atExit));

    Substitution atBarrier;
    for (std::size_t i = 0;
         const Term counter : countersAround(problem_, eventAt(problem_, passed.site).at.block))
      atBarrier.bind(counter, passed.iteration[i++]);
    for (const Absence &absence : absences->second)
      for (const Term end : ends)
        cases.push_back(cameFrom(problem_, live.access->at, passed) && problem_.inGroup(end) &&
                        atBarrier(problem_.alongside(absence.condition)));
  }
  return cases;
}

/// A copy may start as soon as any thread calls it, and is over for a thread once that has waited.
std::vector<Term> Ordering::duringCopy(const PlacedAccess &other, const PlacedAccess &copy) {
  const Access &a = *other.access;
  const Access &b = *copy.access;
  std::vector<Term> cases;
  for (const Origin &pending : other.pendingCopies)
    if (pending.site == b.site)
      cases.push_back(cameFrom(problem_, a.at, pending) &&
                      sameIteration(problem_.pool, pending.iteration,
                                    countersAround(problem_, b.at.block), problem_.inGroup));
  if (a.async)
    return cases;
  const Term before = problem_.precedes({a.site, a.at.block}, problem_.itself, {b.site, b.at.block},
                                        problem_.inGroup);
  for (const Term shared :
       sameInterval(problem_, a.at, other.lastBarrier, b.at, copy.lastBarrier, problem_.inGroup))
    cases.push_back(shared && before && problem_.otherThread());
  return cases;
}

std::vector<Term> Ordering::unordered(const PlacedAccess &first, const PlacedAccess &second) {
  std::vector<Term> cases;
  const auto addSwapped = [&](const std::vector<Term> &more) {
    for (const Term one : more)
      cases.push_back(problem_.inGroup(one));
  };
  if (first.access->async || second.access->async) {
    if (second.access->async)
      cases = duringCopy(first, second);
    if (first.access->async)
      addSwapped(duringCopy(second, first));
  } else {
    cases = notSeparated(*first.access, first.lastBarrier, *second.access, second.lastBarrier);
    if (!cases.empty()) {
      const Term inTeams = unorderedInTeams(first, second);
      for (Term &one : cases)
        one = one && inTeams;
    }
    cases.append_range(afterExit(first, second));
    addSwapped(afterExit(second, first));
    const Term alone = !problem_.otherThread() && unorderedInThread(*first.access, *second.access);
    for (const Term one : std::exchange(cases, {}))
      cases.insert(cases.end(), {one && problem_.otherThread(), one && alone});
  }
  std::erase_if(cases, [](Term one) { return one.isFalse(); });
  return cases;
}

std::vector<Term> Ordering::unorderedInGrid(const PlacedAccess &first, const PlacedAccess &second) {
  if (!gridBarriers_ || first.access->batch.exists() || second.access->batch.exists())
    return {problem_.model.always};
  return sameInterval(problem_, first.access->at, first.lastGridBarrier, second.access->at,
                      second.lastGridBarrier, problem_.anywhere);
}

} // namespace lockstep::prove

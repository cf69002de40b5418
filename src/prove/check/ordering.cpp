#include "prove/check/ordering.h"

#include "prove/terms/logic.h"

#include <algorithm>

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

/// That the thread is at a point, and came there by way of this origin.
Term cameFrom(const Problem &problem, const Point &at, const Origin &origin) {
  return problem.being({at.block, at.guard && origin.condition, at.facts}, origin.iteration);
}

} // namespace

Ordering::Ordering(Problem &asked, const Checks &wanted, const ExitedThreads &absent, Fenced memory)
    : problem_(asked), checks_(wanted), exited_(absent),
      barriers_(barriersOrdering(asked, memory)) {
  const ir::Kernel &kernel = problem_.kernel;
  const auto ordersWholeWarp = [&](const Event &event) {
    return ordersWarp(kernel[event.site]) &&
           event.values[0].is(Range::ofUnsigned(ir::warpWidth).hi) && !exited_.contains(event.site);
  };
  if (std::ranges::any_of(problem_.model.synchronisations, ordersWholeWarp))
    warpBarriers_.emplace(History::ofBarriers(kernel, problem_.model, ordersWholeWarp));
  if (std::ranges::any_of(problem_.model.accesses, &Access::async))
    copies_.emplace(History::ofPendingCopies(kernel, problem_.model));
}

PlacedAccess Ordering::place(const Access &access) const {
  const auto at = [&](const std::optional<History> &history) {
    return history ? history->at(access.at.block, access.site) : Origins{};
  };
  return {&access, problem_.being(access.at, {access.offset}),
          barriers_.at(access.at.block, access.site), at(warpBarriers_), at(copies_)};
}

bool Ordering::mayBeUnordered(const PlacedAccess &first, const PlacedAccess &second) const {
  return copies_ || !exited_.empty() || shareABarrier(first.lastBarrier, second.lastBarrier);
}

History barriersOrdering(const Problem &problem, Fenced memory) {
  return History::ofBarriers(problem.kernel, problem.model, [&](const Event &event) {
    return ordersGroup(problem.kernel[event.site], memory);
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

Term Ordering::unorderedInWarp(const PlacedAccess &first, const PlacedAccess &second) {
  const Access &a = *first.access;
  const Access &b = *second.access;
  Term unordered = problem_.model.always;
  if (warpBarriers_)
    unordered = !problem_.sameWarp(ir::warpWidth) ||
                anyOf(problem_.pool, sameInterval(problem_, a.at, first.lastWarpBarrier, b.at,
                                                  second.lastWarpBarrier, problem_.inGroup));
  if (checks_.lockStepWidth == 0)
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
  return unordered && (!problem_.sameWarp(checks_.lockStepWidth) || together);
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

    const auto event =
        std::ranges::find(problem_.model.synchronisations, passed.site, &Event::site);
    Substitution atBarrier;
    for (std::size_t i = 0; const Term counter : countersAround(problem_, event->at.block))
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
    cases = sameInterval(problem_, first.access->at, first.lastBarrier, second.access->at,
                         second.lastBarrier, problem_.inGroup);
    if (!cases.empty()) {
      const Term inWarp = unorderedInWarp(first, second);
      for (Term &one : cases)
        one = one && inWarp;
    }
    cases.append_range(afterExit(first, second));
    addSwapped(afterExit(second, first));
    for (Term &one : cases)
      one = one && problem_.otherThread();
  }
  std::erase_if(cases, [](Term one) { return one.isFalse(); });
  return cases;
}

} // namespace lockstep::prove

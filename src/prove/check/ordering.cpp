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

Ordering::Ordering(Problem &asked, const Checks &wanted, const ExitedThreads &absent,
                   ir::Space space)
    : problem(asked), checks(wanted), exited(absent), barriers(barriersOrdering(asked, space)) {
  const ir::Kernel &kernel = problem.kernel;
  const auto ordersWholeWarp = [&](const Event &event) {
    return ordersWarp(kernel[event.site]) &&
           event.values[0].is(Range::ofUnsigned(ir::warpWidth).hi) && !exited.contains(event.site);
  };
  if (std::ranges::any_of(problem.model.synchronisations, ordersWholeWarp))
    warpBarriers.emplace(History::ofBarriers(kernel, problem.model, ordersWholeWarp));
  if (std::ranges::any_of(problem.model.accesses, &Access::async))
    copies.emplace(History::ofPendingCopies(kernel, problem.model));
}

PlacedAccess Ordering::place(const Access &access) const {
  const auto at = [&](const std::optional<History> &history) {
    return history ? history->at(access.at.block, access.site) : Origins{};
  };
  return {&access, problem.being(access.at, {access.offset}),
          barriers.at(access.at.block, access.site), at(warpBarriers), at(copies)};
}

bool Ordering::mayBeUnordered(const PlacedAccess &first, const PlacedAccess &second) const {
  return copies || !exited.empty() || shareABarrier(first.lastBarrier, second.lastBarrier);
}

History barriersOrdering(const Problem &problem, ir::Space space) {
  return History::ofBarriers(problem.kernel, problem.model, [&](const Event &event) {
    return ordersGroup(problem.kernel[event.site], space);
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
  Term unordered = problem.model.always;
  if (warpBarriers)
    unordered = !problem.sameWarp(ir::warpWidth) ||
                anyOf(problem.pool, sameInterval(problem, a.at, first.lastWarpBarrier, b.at,
                                                 second.lastWarpBarrier, problem.inGroup));
  if (checks.lockStepWidth == 0)
    return unordered;
  // A vector store or a copy is many instructions here, but one in the source.
  const bool sameInstruction =
      a.at.block == b.at.block &&
      problem.kernel[a.site].location == problem.kernel[b.site].location &&
      (a.site == b.site || (a.mode != Access::Mode::Read && b.mode != Access::Mode::Read));
  const std::vector<Term> counters = countersAround(problem, a.at.block);
  const Term together = sameInstruction
                            ? sameIteration(problem.pool, counters, counters, problem.inGroup)
                            : problem.pool.truth(false);
  return unordered && (!problem.sameWarp(checks.lockStepWidth) || together);
}

/// The second thread exits with no barrier after its access, and the first goes on past one.
std::vector<Term> Ordering::afterExit(const PlacedAccess &live, const PlacedAccess &exiting) {
  std::vector<Term> cases;
  for (const Origin &passed : live.lastBarrier) {
    const auto absences = exited.find(passed.site);
    if (absences == exited.end())
      continue;
    // At its exit the thread needs variables of its own for earlier iterations.
    Substitution atExit;
    for (const Term counter : problem.model.counters)
      atExit.bind(counter, twinOf(twinOf(counter)));
    std::vector<Term> ends;
    for (const Point &end : problem.model.returns)
      for (const Origin &last : barriers.at(end.block, ir::none))
        for (const Origin &own : exiting.lastBarrier)
          if (own.site == last.site)
            ends.push_back(cameFrom(problem, exiting.access->at, own) &&
                           atExit(cameFrom(problem, end, last)) &&
                           sameIteration(problem.pool, own.iteration, last.iteration, atExit));

    const auto event = std::ranges::find(problem.model.synchronisations, passed.site, &Event::site);
    Substitution atBarrier;
    for (std::size_t i = 0; const Term counter : countersAround(problem, event->at.block))
      atBarrier.bind(counter, passed.iteration[i++]);
    for (const Absence &absence : absences->second)
      for (const Term end : ends)
        cases.push_back(cameFrom(problem, live.access->at, passed) && problem.inGroup(end) &&
                        atBarrier(problem.alongside(absence.condition)));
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
      cases.push_back(cameFrom(problem, a.at, pending) &&
                      sameIteration(problem.pool, pending.iteration,
                                    countersAround(problem, b.at.block), problem.inGroup));
  if (a.async)
    return cases;
  const Term before =
      problem.precedes({a.site, a.at.block}, problem.itself, {b.site, b.at.block}, problem.inGroup);
  for (const Term shared :
       sameInterval(problem, a.at, other.lastBarrier, b.at, copy.lastBarrier, problem.inGroup))
    cases.push_back(shared && before && problem.otherThread());
  return cases;
}

std::vector<Term> Ordering::unordered(const PlacedAccess &first, const PlacedAccess &second) {
  std::vector<Term> cases;
  const auto addSwapped = [&](const std::vector<Term> &more) {
    for (const Term one : more)
      cases.push_back(problem.inGroup(one));
  };
  if (first.access->async || second.access->async) {
    if (second.access->async)
      cases = duringCopy(first, second);
    if (first.access->async)
      addSwapped(duringCopy(second, first));
  } else {
    cases = sameInterval(problem, first.access->at, first.lastBarrier, second.access->at,
                         second.lastBarrier, problem.inGroup);
    if (!cases.empty()) {
      const Term inWarp = unorderedInWarp(first, second);
      for (Term &one : cases)
        one = one && inWarp;
    }
    cases.append_range(afterExit(first, second));
    addSwapped(afterExit(second, first));
    for (Term &one : cases)
      one = one && problem.otherThread();
  }
  std::erase_if(cases, [](Term one) { return one.isFalse(); });
  return cases;
}

} // namespace lockstep::prove

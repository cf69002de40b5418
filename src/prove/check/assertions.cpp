#include "prove/check/assertions.h"

#include "prove/check/ordering.h"
#include "prove/model/annotations.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <format>

namespace lockstep::prove {
namespace {

/// That the pick is one of the thread's accesses since the last barrier before the claim.
Term isEarlierAccess(Problem &problem, const Claim &claim, const Pick &pick,
                     Substitution &earlier) {
  if (pick.object >= problem.kernel.objects.size())
    return problem.model.always;

  const History barriers = barriersOrdering(problem, fenceOf(problem.kernel.objects[pick.object]));
  const Origins here = barriers.at(claim.at.block, claim.site);
  std::vector<Term> cases;
  for (const Access &access : problem.model.accesses) {
    if (access.object != pick.object ||
        access.mode != (pick.isWrite ? Access::Mode::Write : Access::Mode::Read))
      continue;
    const Term before = problem.precedes({access.site, access.at.block}, earlier,
                                         {claim.site, claim.at.block}, problem.itself);
    if (before.isFalse())
      continue;
    const std::vector<Term> together = sameInterval(
        problem, claim.at, here, access.at, barriers.at(access.at.block, access.site), earlier);
    cases.push_back(before && earlier(problem.being(access.at, {access.offset})) &&
                    equal(pick.offset, earlier(access.offset)) && anyOf(problem.pool, together));
  }
  return anyOf(problem.pool, cases);
}

Term withPicks(Problem &problem, const Claim &claim, Term failure) {
  std::vector<Term> twins = problem.model.counters;
  for (const Pick &pick : problem.model.picks) {
    if (!mentions(claim.value, pick.chosen) && !mentions(claim.value, pick.offset))
      continue;
    // Each access that is picked has iterations of its own.
    Substitution earlier;
    for (std::size_t i = 0; Term &twin : twins)
      earlier.bind(problem.model.counters[i++], twin = twinOf(twin));
    failure = failure && (pick.chosen <= 0 || isEarlierAccess(problem, claim, pick, earlier));
  }
  return failure;
}

/// Whether threads of the launch may differ on coming to a point.
bool mayDiverge(const Problem &problem, const Point &at) {
  return at.guard->has(trait::ids) ||
         std::ranges::any_of(loopsAround(problem.kernel, at.block), [&](ir::LoopId loop) {
           return problem.model.loops[loop].last->has(trait::ids);
         });
}

Suspicion suspicionOf(const Claim &claim) {
  return {DefectKind::Assertion, {claim.site}, ir::none, culpritIn(claim.value)};
}

/// No proof rests on the invariant, so running out of time here costs none.
bool isDecided(Inquiry &inquiry, const Claim &invariant) {
  try {
    const Term failure = failureOf(inquiry.problem, invariant);
    const Answer answer = inquiry.problem.solver.decide(failure, Effort::Brief);
    return answer == Answer::Unsatisfiable ||
           (answer == Answer::Satisfiable && inquiry.witness(suspicionOf(invariant), failure));
  } catch (const OutOfTime &) {
    return false;
  }
}

} // namespace

Term failureOf(Problem &problem, const Claim &claim) {
  Term failure = problem.below(claim);
  if (claim.value->has(trait::pick))
    failure = withPicks(problem, claim, failure);
  if (!claim.value->has(trait::twin))
    return failure;
  const Term here = otherIsHere(problem.pool);
  Term other = here > 0 &&
               problem.inStep(problem.being(claim.at, {claim.value, problem.inStep(claim.value)}));
  if (mentions(claim.value, here) && mayDiverge(problem, claim.at))
    other = other || here <= 0;
  return failure && other && problem.space.twinIsAnotherThread();
}

void checkAssertions(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  for (const Claim &assertion : problem.model.assertions)
    inquiry.ruleOut(suspicionOf(assertion), failureOf(problem, assertion));
}

void checkInvariants(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  constexpr unsigned mostLeftOpen = 4;
  for (unsigned leftOpen = 0; const Claim &invariant : problem.model.invariants) {
    if (leftOpen < mostLeftOpen && isDecided(inquiry, invariant))
      continue;
    ++leftOpen;
    inquiry.note(std::format("the invariant at {} was not proved, and is not used",
                             lineOf(problem.kernel, invariant.site)));
  }
}

} // namespace lockstep::prove

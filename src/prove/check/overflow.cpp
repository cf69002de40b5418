#include "prove/check/overflow.h"

#include "prove/terms/logic.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::prove {
namespace {

constexpr unsigned mostThreadsSampled = 4;

/// Whether some thread meets `violation` for every choice of the open values. It collects threads
/// that do, each for values that spare the ones before, until no values spare them all.
bool unavoidable(Problem &problem, Term violation) {
  if (!violation->has(trait::open | trait::data))
    return true;
  std::vector<Term> own;
  TermSet seen;
  visitParts(violation, seen, [&](Term part) {
    if (part->isVariable() && part->has(trait::ids | trait::counters))
      own.push_back(part);
  });
  own.push_back(problem.pool.constant(0));
  Term spared = problem.background && allOf(problem.pool, problem.model.preconditions);
  for (unsigned sampled = 0; sampled < mostThreadsSampled; ++sampled) {
    const Solution thread = problem.solver.findModel(violation && spared, own);
    if (thread.answer != Answer::Satisfiable)
      return false;
    Substitution forThread;
    for (std::size_t i = 0; i + 1 < own.size(); ++i)
      forThread.bind(own[i], problem.pool.constant(std::min(thread.values[i], twoTo(64))));
    spared = spared && !forThread(violation);
    if (problem.solver.decide(spared) == Answer::Unsatisfiable)
      return true;
  }
  return false;
}

/// Memory full of zeros avoids nearly every overflow that depends on it, and is quick to try.
bool isSparedByZeros(Problem &problem, Term violation) {
  if (!violation->has(trait::data))
    return false;
  Substitution zeros;
  TermSet seen;
  visitParts(violation, seen, [&](Term part) {
    if (part->kind == Kind::Apply && (part->symbol->traits & (trait::open | trait::data)) != 0)
      zeros.bind(part, problem.pool.constant(std::clamp<Int>(0, part->range.lo, part->range.hi)));
  });
  return problem.solver.refutesQuickly(zeros(violation));
}

} // namespace

void checkOverflow(Inquiry &inquiry, SizeBounds &bounds) {
  Problem &problem = inquiry.problem;
  const bool wanted = inquiry.checks.has(DefectKind::Overflow);
  std::set<ir::ValueId> assumed;
  bounds.turnToOverflow();
  // Later values tend to need the tighter bounds, which then serve for the earlier ones.
  for (const Claim &claim : problem.model.overflows | std::views::reverse)
    for (const Term violation : {problem.above(claim), problem.below(claim)}) {

      if (problem.solver.refutesQuickly(violation))
        continue;
      const bool strict = wanted && inquiry.checks.strictOverflow;
      if (!strict && inquiry.outcome.proved() && bounds.exclude(problem, claim, violation))
        continue;
      if (strict || (wanted && !inquiry.closed(DefectKind::Overflow) &&
                     !isSparedByZeros(problem, violation) && unavoidable(problem, violation)))
        inquiry.ruleOut({DefectKind::Overflow, {claim.site}, ir::none, culpritIn(claim.value)},
                        violation);
      else
        assumed.insert(claim.site);
    }
  if (!assumed.empty())
    inquiry.assume(std::format("no signed overflow in an address or a loop bound, such as at {}",
                               lineOf(problem.kernel, *assumed.begin())));
}

} // namespace lockstep::prove

#include "prove/audit/audit.h"

#include "prove/audit/closed_forms.h"
#include "prove/audit/conformance.h"
#include "prove/audit/valuation.h"
#include "prove/check/candidates.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace lockstep::prove {
namespace {

constexpr unsigned workForClaim = 20'000;

/// Narrows a set of launches by each wish that plainly leaves some.
Term granting(Problem &problem, Term launches, std::span<const Term> sizes, const Range &wish) {
  for (const Term size : sizes)
    if (const Term fewer = launches && inRange(size, wish);
        size->has(trait::open) && !problem.solver.refutesAtOnce(fewer))
      launches = fewer;
  return launches;
}

/// Ordinary launches, and some at the edges: of negative arguments, and of sizes near a wrap.
void forSomeLaunches(Problem &problem, Term allowed, bool withHuge,
                     const std::function<void(const Candidate &)> &visit) {
  const LaunchSpace &space = problem.space;
  Substitution lastGroup = space.corner(false, true);
  Term any = allowed && problem.background && problem.anywhere(problem.background);
  for (const Term wish : {problem.otherGroup(), space.isAt(lastGroup)})
    if (!problem.solver.refutesAtOnce(any && wish))
      any = any && wish;
  static_cast<void>(trySamples(problem, any, [&](const Candidate &candidate) {
    visit(candidate);
    return false;
  }));
  std::vector sets = {any, granting(problem, any, space.parameters, {3, infinity}),
                      granting(problem, any, space.parameters, {-infinity, -1})};
  if (const Range huge{twoTo(30), infinity}; withHuge)
    sets.push_back(
        granting(problem, granting(problem, any, space.parameters, huge), space.grid, huge));
  TermSet seen;
  for (const Term launches : sets)
    if (seen.insert(launches).second)
      static_cast<void>(tryCandidates(problem, launches, [&](const Candidate &candidate) {
        visit(candidate);
        return true;
      }));
}

/// Says whether Z3 confirms a claim. Its models may rest on abstractions, so each is evaluated.
bool isConfirmed(Z3Backend &backend, const Consequence &claim) {
  const Term contrary = claim.premise && !claim.conclusion;
  std::vector<Term> applications;
  TermSet seen;
  visitParts(contrary, seen, [&](Term part) {
    if (part->kind == Kind::Apply)
      applications.push_back(part);
  });
  const Solution found = backend.solve(contrary, applications, workForClaim, Help::None);
  if (found.answer != Answer::Satisfiable)
    return found.answer == Answer::Unsatisfiable;
  Valuation valuation;
  std::string values;
  for (const auto [application, value] : std::views::zip(applications, found.values)) {
    valuation.learn(application, value, 0);
    values += std::format("\n  {} = {}", toString(application), value);
  }
  if (valuation(contrary) == 1)
    throw FailedSelfCheck(std::format("from {}\nthe prover concluded {},\nwhich is false where{}",
                                      toString(claim.premise), toString(claim.conclusion), values));
  return false;
}

} // namespace

/// The bounds must secure each hope of the model. One line stands for all bounds in 64 bits.
void Audit::noteBounds(const Problem &problem, const SizeBounds &bounds) {
  if (bounds.empty())
    return;
  for (const Hypothesis &hypothesis : problem.model.hypotheses)
    if (const Claim &claim = hypothesis.claim; hypothesis.topic != Hypothesis::Topic::Invariant &&
                                               claim.allowed.hi < Range::ofSigned(64).hi)
      claims_.push_back(
          {bounds.formula(problem.pool), !(problem.below(claim) || problem.above(claim))});
}

void Audit::examine(const Inquiry &inquiry, const SizeBounds &bounds, const Rehearse &rehearse) {
  Problem &problem = inquiry.problem;
  claims_.append_range(claimsOfLoops(problem));
  noteBounds(problem, bounds);
  const Term allowed = inquiry.witnessed() && bounds.formula(problem.pool);
  forSomeLaunches(problem, allowed, !bounds.limitsWideIndices(), [&](const Candidate &candidate) {
    rehearse(candidate, [&](const launch::Launch &input, std::span<const simulate::Trace> traces) {
      tally_.claimsBorneOut += checkConformance(problem, input, traces);
      ++tally_.runs;
    });
  });
}

SelfCheck Audit::finish(const Solver &solver, Deadline deadline) {
  claims_.append_range(solver.conclusions());
  tally_.steps = claims_.size();
  Z3Backend backend(deadline);
  try {
    for (const Consequence &claim : claims_)
      try {
        tally_.stepsConfirmed += isConfirmed(backend, claim) ? 1 : 0;
      } catch (const TooComplex &) { // NOLINT(bugprone-empty-catch): it is not confirmed.
      }
  } catch (const OutOfTime &) { // NOLINT(bugprone-empty-catch): nor are the rest.
  }
  return tally_;
}

} // namespace lockstep::prove

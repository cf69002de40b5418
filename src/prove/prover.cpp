#include "prove/prover.h"

#include "prove/attempts.h"
#include "prove/check/assertions.h"
#include "prove/check/bounds.h"
#include "prove/check/divergence.h"
#include "prove/check/overflow.h"
#include "prove/check/preconditions.h"
#include "prove/check/races.h"
#include "prove/check/standing.h"
#include "prove/settle_model.h"
#include "prove/terms/logic.h"

namespace lockstep::prove {
namespace {

void runChecks(Inquiry &inquiry, SizeBounds &bounds) {
  const Checks &checks = inquiry.checks;
  checkPreconditions(inquiry);
  checkModelled(inquiry);
  checkTargets(inquiry);
  const ExitedThreads exited = checkDivergence(inquiry);
  if (checks.has(DefectKind::Race))
    checkRaces(inquiry, exited);
  if (checks.has(DefectKind::Assertion))
    checkAssertions(inquiry);
  if (checks.has(DefectKind::OutOfBounds))
    checkBounds(inquiry);
  checkOverflow(inquiry, bounds);
  addStandingAssumptions(inquiry);
  if (checks.has(DefectKind::Assertion))
    checkInvariants(inquiry);
}

} // namespace

Outcome Prover::run(Term precondition, const Confirm &confirm) {
  Outcome outcome = attempt(precondition, false, &confirm, false);
  if (!usedAllowance_ || outcome.refuted || outcome.timedOut)
    return outcome;
  // With every wrap spelt out, a proof needs no bound to exclude one.
  const Outcome exact = attempt(precondition, true, nullptr, outcome.proved());
  return exact.proved() && (!outcome.proved() || exact.bounds.size() < outcome.bounds.size())
             ? exact
             : outcome;
}

Outcome Prover::attempt(Term precondition, bool exactWraps, const Confirm *confirm, bool quick) {
  Checks modelled = request.checks;
  modelled.strictOverflow |= exactWraps;
  Outcome outcome;
  try {
    SettledModel settled = settleModel(kernel, space, modelled, precondition, solver);
    usedAllowance_ = !settled.bounds.empty();
    Problem problem(kernel, settled.space, settled.model, settled.background, settled.distrusted,
                    solver);
    Inquiry inquiry(problem, request.checks, outcome,
                    settled.pinnedCells && allOf(pool, settled.model.preconditions), confirm,
                    quick);
    runChecks(inquiry, settled.bounds);
    outcome.bounds = settled.bounds.describe();
  } catch (const OutOfTime &) {
    outcome.timedOut = true;
  } catch (const TooComplex &) {
    outcome.unsettled.push_back({.cause = Suspicion::Cause::SolverGaveUp});
  }
  return outcome;
}

Outcome prove(const ir::Kernel &kernel, const Request &request, const Confirm &confirm) {
  Prover prover(kernel, request);
  return prover.run(prover.pool.truth(true), confirm);
}

} // namespace lockstep::prove

#include "prove/attempts.h"

#include "prove/check/assertions.h"
#include "prove/check/bounds.h"
#include "prove/check/candidates.h"
#include "prove/check/divergence.h"
#include "prove/check/overflow.h"
#include "prove/check/phase_barriers.h"
#include "prove/check/preconditions.h"
#include "prove/check/races.h"
#include "prove/check/standing.h"
#include "prove/model/builder.h"
#include "prove/settle_model.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

void checkForDefects(Inquiry &inquiry) {
  const Checks &checks = inquiry.checks;

  checkTargets(inquiry);
  // Fixed arrays tell the most about the block that a kernel is meant for.
  const bool boundsFirst = inquiry.endsAtFailure;
  if (checks.has(DefectKind::OutOfBounds) && boundsFirst)
    checkBounds(inquiry);
  const ExitedThreads exited = checkDivergence(inquiry);
  if (checks.has(DefectKind::Race))
    checkRaces(inquiry, exited);
  if (checks.has(DefectKind::Assertion))
    checkAssertions(inquiry);
  if (checks.has(DefectKind::OutOfBounds) && !boundsFirst)
    checkBounds(inquiry);
}

void runChecks(Inquiry &inquiry, SizeBounds &bounds) {
  checkPreconditions(inquiry);
  checkModelled(inquiry);
  checkPhaseBarriers(inquiry);
  checkForDefects(inquiry);
  noteUncheckedBounds(inquiry);
  if (!inquiry.closed(DefectKind::Overflow))
    checkOverflow(inquiry, bounds);
  addStandingAssumptions(inquiry);
  if (inquiry.checks.has(DefectKind::Assertion))
    checkInvariants(inquiry);
}

} // namespace

Outcome Attempts::run(Term precondition, const Confirm &confirm, Extent extent, Effort most) {
  extent_ = extent;
  Outcome outcome = attempt(precondition, false, &confirm, most);
  if (!mayNeedExactWraps_ || (outcome.proved() && !precondition.isTrue()) || outcome.refuted ||
      outcome.timedOut)
    return outcome;
  // With every wrap spelt out, a proof needs no bound to exclude one.
  const Outcome exact =
      attempt(precondition, true, nullptr, outcome.proved() ? Effort::Quick : Effort::Full);
  return exact.proved() && (!outcome.proved() || exact.bounds.size() < outcome.bounds.size())
             ? exact
             : outcome;
}

Outcome Attempts::attempt(Term precondition, bool exactWraps, const Confirm *confirm, Effort most) {
  Checks modelled = request.checks;
  modelled.strictOverflow |= exactWraps;
  Outcome outcome;
  mayNeedExactWraps_ = false;
  try {
    SettledModel settled = settleModel(kernel, space, modelled, precondition, solver);
    const bool usedAllowance = !settled.bounds.empty();

    Problem problem(kernel, settled.space, settled.model, settled.background, settled.distrusted,
                    solver);
    Inquiry inquiry(problem, request.checks, outcome,
                    settled.pinnedCells && allOf(pool, settled.model.preconditions), confirm, most);
    inquiry.endsAtFailure |= extent_ != Extent::Everything;
    inquiry.glances = extent_ == Extent::Glance;
    runChecks(inquiry, settled.bounds);
    mayNeedExactWraps_ = usedAllowance && !inquiry.isOpenForSmallSizes;
    outcome.bounds = settled.bounds.describe();
  } catch (const OutOfTime &) {
    outcome.timedOut = true;
  } catch (const TooComplex &) {
    outcome.unsettled.push_back({.cause = Suspicion::Cause::SolverGaveUp});
  }
  return outcome;
}

std::optional<Obstacle> Attempts::firstObstacle(Term precondition, Effort most) {
  SettledModel settled = settleModel(kernel, space, request.checks, precondition, solver);
  Problem problem(kernel, settled.space, settled.model, settled.background, settled.distrusted,
                  solver);
  Outcome outcome;
  Inquiry inquiry(problem, request.checks, outcome, pool.truth(true), nullptr, most);
  checkForDefects(inquiry);
  if (outcome.proved())
    return std::nullopt;
  return obstacleOf(problem, outcome.unsettled[0], inquiry.firstOpen);
}

std::vector<Term> Attempts::divisorsArePositive() {
  const KernelFacts analysis(kernel);
  Plan plan;
  std::vector<Term> hopes;
  for (const Hypothesis &hypothesis : buildModel(pool, kernel, analysis, space, plan).hypotheses)
    if (const Claim &claim = hypothesis.claim; hypothesis.topic == Hypothesis::Topic::Range &&
                                               claim.allowed.lo == 1 &&
                                               claim.allowed.hi == infinity)
      if (const Term hope = claim.value >= 1;
          canBeStated(hope) && !std::ranges::contains(hopes, hope))
        hopes.push_back(hope);
  return hopes;
}

bool Attempts::admitsRun(Term precondition, std::span<const ir::ValueId> sites,
                         const Exercises &exercises) {
  SettledModel settled = settleModel(kernel, space, request.checks, precondition, solver);
  Problem problem(kernel, settled.space, settled.model, settled.background, settled.distrusted,
                  solver);
  std::vector<Visit> visits;
  const Term run = runThrough(problem, sites, visits) && settled.pinnedCells;
  const auto accept = [&](const Candidate &candidate) { return exercises(candidate, visits); };
  return trySamples(problem, run, accept) || tryCandidates(problem, run, accept);
}

bool Attempts::canBeStated(Term formula) const {
  bool can = isOfLaunch(formula);
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    const auto argument = std::ranges::find(space.parameters, part);
    can &= part->kind != Kind::Choice && part->kind != Kind::PowerOfTwo &&
           (part->kind != Kind::Apply || part->isVariable()) &&
           (part.isConstant() || argument == space.parameters.end() ||
            !kernel.parameters[static_cast<std::size_t>(argument - space.parameters.begin())]
                 .isHostValue);
  });
  return can;
}

} // namespace lockstep::prove

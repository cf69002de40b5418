#include "prove/attempts.h"

#include "prove/check/assertions.h"
#include "prove/check/bounds.h"
#include "prove/check/candidates.h"
#include "prove/check/divergence.h"
#include "prove/check/overflow.h"
#include "prove/check/phase_barriers.h"
#include "prove/check/preconditions.h"
#include "prove/check/races.h"
#include "prove/check/stale_reads.h"
#include "prove/check/standing.h"
#include "prove/model/builder.h"
#include "prove/settle_model.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "support/error.h"

#include <algorithm>
#include <ranges>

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
  if (checks.has(DefectKind::Race))
    checkStaleReads(inquiry);
}

bool dividesIntegers(ir::Op op) {
  return op == ir::Op::SDiv || op == ir::Op::UDiv || op == ir::Op::SRem || op == ir::Op::URem;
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
      attempt(precondition, true, nullptr,
              outcome.proved() || extent == Extent::Glance ? Effort::Quick : Effort::Full);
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
    inquiry.endsAtFailure |= extent_ < Extent::Everything;
    inquiry.listsAll = !inquiry.endsAtFailure && extent_ == Extent::EveryAccess;
    inquiry.glances = extent_ == Extent::Glance;
    runChecks(inquiry, settled.bounds);
    mayNeedExactWraps_ = usedAllowance && !inquiry.isOpenForSmallSizes;
    outcome.bounds = settled.bounds.describe();
    if (request.rehearse && outcome.proved())
      audit.examine(inquiry, settled.bounds, request.rehearse);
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

const std::vector<Attempts::Divisor> &Attempts::divisors() {
  if (divisors_)
    return *divisors_;
  std::vector<Divisor> &found = divisors_.emplace();
  if (std::ranges::none_of(kernel.instructions, [&](const ir::Instruction &instruction) {
        return dividesIntegers(instruction.op) &&
               kernel[instruction.operands[1]].op != ir::Op::Constant;
      }))
    return found;
  const KernelFacts analysis(kernel);
  Plan plan{.joinsDigits = false};
  const AccessModel model = buildModel(pool, kernel, analysis, space, plan);
  const Term known = space.background() && allOf(pool, model.preconditions);
  TermSet inWrites;
  for (const Access &access : model.accesses)
    if (access.mode == Access::Mode::Write && access.object < kernel.objects.size() &&
        kernel.objects[access.object].space != ir::Space::Private)
      visitParts(access.offset, inWrites, [](Term) {});
  const auto isRadixOfWrite = [&](const auto &fits) {
    return std::ranges::any_of(inWrites, [&](Term part) {
      return (part->kind == Kind::Quotient || part->kind == Kind::Remainder) && !isOfLaunch(part) &&
             fits(part->operands[1]);
    });
  };
  const auto add = [&](Term size, bool placesWrite) {
    if (canBeStated(size) && !std::ranges::contains(found, size, &Divisor::size) &&
        !solver.refutesAtOnce(known && size < 1) && !solver.refutesAtOnce(known && size >= 1))
      found.push_back({size, placesWrite});
  };
  for (const Hypothesis &hypothesis : model.hypotheses) {
    const Claim &claim = hypothesis.claim;
    // As `(n - window) / stride + 1` does, which is positive if the window fits.
    const auto countsItsSteps = [&](Term radix) {
      const Term steps = radix - 1;
      return steps->kind == Kind::Quotient && steps->operands[0] == claim.value;
    };
    if (hypothesis.topic != Hypothesis::Topic::Range)
      continue;
    if (claim.allowed == Range{1, infinity})
      add(claim.value, isRadixOfWrite([&](Term radix) { return radix == claim.value; }));
    else if (claim.allowed == Range{0, infinity} && isRadixOfWrite(countsItsSteps))
      add(claim.value + 1, true);
  }
  return found;
}

Outcome Attempts::glance(const Confirm &confirm) {
  try {
    Term positive = pool.truth(true);
    for (const Divisor &divisor : divisors())
      positive = positive && isPositive(divisor.size);
    if (!positive.isTrue() && firstObstacle(positive, Effort::Cheap))
      if (Outcome outcome = run(positive, confirm, Extent::Glance); !outcome.proved())
        return outcome;
  } catch (const OutOfTime &) {
    return {.timedOut = true};
  } catch (const TooComplex &) { // NOLINT(bugprone-empty-catch): the run below reports it.
  } catch (const InputError &) { // NOLINT(bugprone-empty-catch): some divisor is never positive.
  }
  return run(pool.truth(true), confirm, Extent::Glance);
}

Term isPositive(Term divisor) {
  const Polynomial sum = Polynomial::of(divisor);
  if (sum.addends.size() != 1 || sum.addends[0].coefficient < 1 || sum.constant != 0)
    return divisor >= 1;
  Term all = divisor.pool().truth(true);
  for (const Term factor : factorsOf(sum.addends[0].monomial))
    all = all && factor >= 1;
  return all;
}

bool Attempts::admitsRun(Term precondition, std::span<const ir::ValueId> sites,
                         bool usesOnlyWhatIsWritten, const Exercises &exercises) {
  SettledModel settled = settleModel(kernel, space, request.checks, precondition, solver);
  Problem problem(kernel, settled.space, settled.model, settled.background, settled.distrusted,
                  solver);
  Workout workout{.usesOnlyWhatIsWritten = usesOnlyWhatIsWritten};
  const Term run = runThrough(problem, sites, workout.visits) && settled.pinnedCells;
  const auto accept = [&](const Candidate &candidate) { return exercises(candidate, workout); };
  return trySamples(problem, run, accept) || tryCandidates(problem, run, accept);
}

bool Attempts::mentionsHostValue(Term term) const {
  return std::ranges::any_of(
      std::views::zip(kernel.parameters, space.parameters), [&](const auto &both) {
        const auto &[parameter, value] = both;
        return parameter.isHostValue && !value.isConstant() && mentions(term, value);
      });
}

bool Attempts::canBeStated(Term formula) const {
  bool can = isOfLaunch(formula) && !mentionsHostValue(formula);
  TermSet seen;
  visitParts(formula, seen, [&](Term part) {
    can &= part->kind != Kind::Choice && part->kind != Kind::PowerOfTwo &&
           (part->kind != Kind::Apply || part->isVariable());
  });
  return can;
}

} // namespace lockstep::prove

#include "prove/check/preconditions.h"

#include "prove/terms/logic.h"
#include "support/error.h"

#include <format>

namespace lockstep::prove {
namespace {

constexpr Int mostThreadsListed = 32;
constexpr unsigned mostThreadsSought = 4;

/// The requirement of the threads at the launch's corners, and of the first few of a group, each
/// with every corner as its other thread.
Term forSampleThreads(const Problem &problem, Term required) {
  const LaunchSpace &space = problem.space;
  std::vector<Substitution> corners;
  for (const bool lastInGroup : {false, true})
    for (const bool lastGroup : {false, true})
      corners.push_back(space.corner(lastInGroup, lastGroup));
  std::vector<Term> instances;
  for (Substitution &thread : corners) {
    instances.push_back(thread(required));
    for (Substitution &other : corners) {
      Substitution asOther;
      for (const auto &ids : {space.localId, space.groupId})
        for (const Term id : ids)
          if (!id.isConstant())
            asOther.bind(twinOf(id), other(id));
      instances.push_back(asOther(thread(required)));
    }
  }
  const Term own = space.localId[0];
  for (Int id = 1; id < mostThreadsListed && id < own->range.hi && !required->has(trait::twin);
       ++id)
    instances.push_back(implies(
        space.block[0] > id, corners[0](Substitution(own, problem.pool.constant(id))(required))));
  return allOf(problem.pool, instances);
}

/// Adds the requirement of threads that fail it for some open values which satisfy `all`.
Answer decideForEveryThread(Problem &problem, Term all, Term required) {
  std::vector<Term> open;
  std::vector<Term> ids;
  TermSet seen;
  visitParts(required && problem.background, seen, [&](Term part) {
    if (part->isVariable())
      (part->has(trait::ids) ? ids : open).push_back(part);
  });
  const auto valuesOf = [&](const std::vector<Term> &variables, const Solution &model) {
    Substitution values;
    for (std::size_t i = 0; i < variables.size(); ++i)
      values.bind(variables[i], problem.pool.constant(model.values[i]));
    return values;
  };
  for (unsigned sought = 0; sought < mostThreadsSought && !ids.empty(); ++sought) {
    const Solution launch = problem.solver.findModel(all, open);
    if (launch.answer != Answer::Satisfiable)
      break;
    const Solution thread =
        problem.solver.findModel(valuesOf(open, launch)(problem.background && !required), ids);
    if (thread.answer != Answer::Satisfiable)
      break;
    all = all && valuesOf(ids, thread)(implies(problem.background, required));
  }
  return problem.solver.decide(all);
}

/// The standing assumptions on pointer arguments must be able to hold as well.
Term withDistinctBuffers(Term required) {
  std::vector<Term> parts = {required};
  std::vector<Term> addresses;
  TermSet seen;
  visitParts(required, seen, [&](Term part) {
    if (part->symbol == nullptr || part->symbol->role != Symbol::Role::Address ||
        !part->isVariable())
      return;
    parts.push_back(part >= 1);
    for (const Term other : addresses)
      parts.push_back(!equal(part, other));
    addresses.push_back(part);
  });
  return allOf(required.pool(), parts);
}

} // namespace

void checkPreconditions(Inquiry &inquiry) {
  Problem &problem = inquiry.problem;
  const Term required = withDistinctBuffers(allOf(problem.pool, problem.model.preconditions));
  Answer answer = Answer::Satisfiable;
  if (required->has(trait::ids)) {
    const Term all =
        inquiry.witnessed() && problem.background && forSampleThreads(problem, required);
    answer = required->has(trait::data) ? problem.solver.decide(all)
                                        : decideForEveryThread(problem, all, required);
  } else if (!required.isTrue() || problem.background.isFalse()) {
    answer = problem.solver.decide(problem.background && required);
  }
  if (answer == Answer::Unsatisfiable)
    throw InputError("the preconditions cannot all hold for every thread: they contradict each "
                     "other, the launch or an argument's value");
  if (answer == Answer::Unknown)
    inquiry.outcome.unsettled.push_back(
        {.kind = DefectKind::Assertion, .cause = Suspicion::Cause::SolverGaveUp});

  for (const Claim &guarded : problem.model.guardedPreconditions) {
    const Term there = problem.being(guarded.at, {guarded.value});
    if (inquiry.impossible(there && guarded.value > 0, Effort::Brief) &&
        !inquiry.impossible(there, Effort::Brief))
      throw InputError(std::format("the preconditions cannot all hold: the one at {} is false for "
                                   "every thread that reaches it",
                                   lineOf(problem.kernel, guarded.site)));
  }
}

} // namespace lockstep::prove

#include "prove/infer/precondition.h"

#include "prove/attempts.h"
#include "prove/check/candidates.h"
#include "prove/infer/search.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"
#include "support/error.h"

namespace lockstep::prove {
namespace {

bool hasRealisticInput(Prover &prover, Term precondition,
                       const std::function<bool(const Candidate &)> &isRealistic) {
  const AccessModel nothing{.always = prover.pool.truth(true)};
  const std::set<ir::ObjectId> noObjects;
  Problem problem(prover.kernel, prover.space, nothing, prover.space.background(), noObjects,
                  prover.solver);
  const Term roomy = precondition && prover.roomyLaunch();
  return !prover.solver.refutesAtOnce(roomy) && tryCandidates(problem, roomy, isRealistic);
}

/// A property of a buffer's entries is a variable that is 0 or 1, and has its text for a name.
std::string textOf(Term condition) {
  if (!condition->has(trait::data))
    return toString(condition);
  TermSet seen;
  std::string name;
  visitParts(condition, seen,
             [&](Term part) { name = part->isVariable() ? toString(part) : name; });
  return name;
}

} // namespace

std::optional<Inference>
inferPrecondition(const ir::Kernel &kernel, const Request &request, const Confirm &confirm,
                  const std::function<bool(const Candidate &)> &isRealistic) {
  Prover prover(kernel, request);
  const auto realistic = [&](Term precondition) {
    return hasRealisticInput(prover, precondition, isRealistic);
  };
  try {
    const ConditionSearch::Result found = ConditionSearch(prover, realistic).run();
    const Term all = allOf(prover.pool, found.conditions);
    if ((all.isTrue() && !found.isIncomplete) || (!found.proves && !realistic(all)))
      return std::nullopt;
    // The simulator knows nothing of what was inferred about entries.
    const Confirm none = [](const Suspicion &, const Candidate &) { return false; };
    Inference inference{.outcome = prover.run(all, all->has(trait::data) ? none : confirm),
                        .isIncomplete = found.isIncomplete};
    for (const Term condition : found.conditions)
      inference.conditions.push_back(textOf(condition));
    return inference;
  } catch (const OutOfTime &) {
    return Inference{.outcome = {.timedOut = true}, .isIncomplete = true};
  } catch (const TooComplex &) {
    return std::nullopt;
  } catch (const InputError &) {
    return std::nullopt;
  }
}

} // namespace lockstep::prove

#include "prove/infer/precondition.h"

#include "prove/infer/search.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"
#include "support/error.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// A property of a buffer's entries is a variable that is 0 or 1, and has its text for a name.
std::string textOf(Term condition) {
  if (!condition->has(trait::data))
    return condition->kind == Kind::Or ? "(" + toString(condition) + ")" : toString(condition);
  TermSet seen;
  std::string name;
  visitParts(condition, seen,
             [&](Term part) { name = part->isVariable() ? toString(part) : name; });
  return name;
}

} // namespace

std::optional<Inference> inferPrecondition(Attempts &attempts, const Confirm &confirm,
                                           std::span<const ir::ValueId> sites,
                                           const Exercises &exercises) {
  const auto realistic = [&](Term precondition) {
    return attempts.admitsRun(precondition, sites, exercises);
  };
  try {
    ConditionSearch::Result found = ConditionSearch(attempts, realistic).run();
    // A defect that needs less than a warp needs a launch that nobody would make.
    if (const Term fullWarp = attempts.space.groupSize() >= ir::warpWidth;
        !found.proves && !found.conditions.empty() &&
        !attempts.solver.refutesQuickly(allOf(attempts.pool, found.conditions) && fullWarp) &&
        !attempts.solver.refutesQuickly(allOf(attempts.pool, found.conditions) && !fullWarp))
      found.conditions.push_back(fullWarp);

    const Term all = allOf(attempts.pool, found.conditions);
    if (all.isTrue() && !found.isIncomplete)
      return std::nullopt;
    if (!found.proves && !realistic(all))
      return found.isIncomplete ? std::optional(Inference{.isIncomplete = true}) : std::nullopt;
    // The simulator knows nothing of what was inferred about entries.
    const Confirm none = [](const Suspicion &, const Candidate &) { return false; };
    Inference inference{
        .outcome = attempts.run(all, all->has(trait::data) ? none : confirm,
                                found.proves ? Extent::Everything : Extent::UntilFirstFailure,
                                found.effort),
        .isIncomplete = found.isIncomplete,
        .dividesByArgument =
            std::ranges::any_of(attempts.divisors(), &Attempts::Divisor::placesWrite)};
    for (const Term condition : found.conditions)
      inference.conditions.push_back(textOf(condition));
    return inference;
  } catch (const OutOfTime &) {
    return Inference{.outcome = Outcome{.timedOut = true}, .isIncomplete = true};
  } catch (const TooComplex &) {
    return std::nullopt;
  } catch (const InputError &) {
    return std::nullopt;
  }
}

} // namespace lockstep::prove

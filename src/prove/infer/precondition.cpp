#include "prove/infer/precondition.h"

#include "prove/infer/search.h"
#include "prove/solve/context.h"
#include "prove/terms/logic.h"
#include "prove/terms/print.h"
#include "prove/terms/substitution.h"
#include "support/error.h"

#include <algorithm>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr std::uint64_t mostWorkIfEasy = 6'000'000;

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

/// A condition as its text will be read: C rounds a quotient toward zero, where terms round down.
/// Adds to `divisors` what it divides by.
Term asPrinted(Term term, Context &known, std::vector<Term> &divisors) {
  if (term->operands.empty())
    return term;
  const bool isMultiple = term->kind == Kind::Zero && term->operands[0]->kind == Kind::Remainder;
  const Term whole = isMultiple ? term->operands[0] : term;
  std::vector<Term> parts = whole->operands;
  for (Term &part : parts)
    part = asPrinted(part, known, divisors);
  if (whole->kind != Kind::Quotient && whole->kind != Kind::Remainder)
    return withOperands(term, std::move(parts));
  divisors.push_back(whole->operands[1]);
  if (isMultiple)
    return zero(remainder(parts[0], parts[1]));
  if (known.rangeOf(parts[0]).lo >= 0)
    return withOperands(term, std::move(parts));
  return (term->kind == Kind::Quotient ? truncatedQuotient : truncatedRemainder)(parts[0],
                                                                                 parts[1]);
}

/// The meaning of the conditions' text. Adds to them that what they divide by is positive.
Term meaningOf(TermPool &pool, Conditions &conditions) {
  const auto divides = [](Term condition) { return condition->has(trait::compound); };
  Conditions plain = conditions;
  std::erase_if(plain, divides);
  Context known(allOf(pool, plain));
  std::vector<Term> divisors;
  Term meaning = pool.truth(true);
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    meaning = meaning && asPrinted(conditions[i], known, divisors);
    for (const Term divisor : std::exchange(divisors, {}))
      if (known.rangeOf(divisor).lo < 1 && !std::ranges::contains(conditions, divisor >= 1))
        conditions.push_back(divisor >= 1);
  }
  return meaning;
}

} // namespace

std::optional<Inference> inferPrecondition(Attempts &attempts, const Confirm &confirm,
                                           std::span<const ir::ValueId> sites,
                                           const Exercises &exercises) {
  const auto realistic = [&](Term precondition, bool mayHideBarrier) {
    return attempts.admitsRun(precondition, sites, mayHideBarrier, exercises);
  };
  try {
    ConditionSearch::Result found = ConditionSearch(attempts, realistic).run();
    // A defect that needs less than a warp needs a launch that nobody would make.
    if (const Term fullWarp = attempts.space.groupSize() >= ir::warpWidth;
        !found.proves && !found.conditions.empty() &&
        !attempts.solver.refutesQuickly(allOf(attempts.pool, found.conditions) && fullWarp) &&
        !attempts.solver.refutesQuickly(allOf(attempts.pool, found.conditions) && !fullWarp))
      found.conditions.push_back(fullWarp);

    const Term all = meaningOf(attempts.pool, found.conditions);
    if (all.isTrue() && !found.isIncomplete)
      return std::nullopt;
    if (found.proves ? attempts.solver.refutes(all && attempts.space.background(), Effort::Cheap)
                     : !realistic(all, false))
      return found.isIncomplete ? std::optional(Inference{.isIncomplete = true}) : std::nullopt;
    // The simulator knows nothing of what was inferred about entries.
    if (!all->has(trait::data))
      attempts.inferred = all;
    const Confirm none = [](const Suspicion &, const Candidate &) { return false; };
    Inference inference{
        .outcome = attempts.run(all, all->has(trait::data) ? none : confirm,
                                found.proves ? Extent::Everything : Extent::UntilFirstFailure,
                                found.effort),
        .isIncomplete = found.isIncomplete,
        .dividesByArgument =
            std::ranges::any_of(attempts.divisors(), &Attempts::Divisor::placesWrite)};
    inference.wasEasy = attempts.pool.work <= mostWorkIfEasy;
    const auto &[x, y, z] = attempts.space.block;
    for (const Term size : {x, y, z, attempts.space.warpSize})
      inference.shapesBlock |= !size.isConstant() && mentions(all, size);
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

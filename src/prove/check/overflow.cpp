#include "prove/check/overflow.h"

#include "ir/slice.h"
#include "prove/solve/sampling.h"
#include "prove/terms/logic.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::prove {
namespace {

constexpr unsigned mostThreadsSampled = 4;
/// No verdict rests on these bounds, and with many sizes they are slow to find.
constexpr std::uint64_t mostWorkOnBounds = 6'000'000;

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

/// Small sizes, and memory full of zeros, avoid nearly every overflow and are quick to try.
class SmallInput {
public:
  explicit SmallInput(Problem &problem) : solver_(problem.solver) {
    const Term given = problem.background && allOf(problem.pool, problem.model.preconditions);
    std::vector<Wish> wishes;
    for (const auto &sizes :
         {std::span<const Term>(problem.space.block), std::span<const Term>(problem.space.grid),
          std::span<const Term>(problem.space.parameters)})
      for (const Term size : sizes)
        if (size->isVariable() && size->has(trait::open))
          wishes.push_back({size, 1});
    sizes_ = sampleValues(given, wishes);
  }

  [[nodiscard]] bool avoids(Term violation) {
    if (!violation->has(trait::data))
      return !sizes_.isFalse() && solver_.refutesAtOnce(violation && sizes_);
    Substitution zeros;
    TermSet seen;
    visitParts(violation, seen, [&](Term part) {
      if (part->kind == Kind::Apply && (part->symbol->traits & (trait::open | trait::data)) != 0)
        zeros.bind(part, part.pool().constant(std::clamp<Int>(0, part->range.lo, part->range.hi)));
    });
    return solver_.refutesQuickly(zeros(violation));
  }

private:
  Solver &solver_;
  Term sizes_;
};

/// A guard such as `first + count <= 64` lets a huge `first` through once the sum overflows.
void assumeConditionsFit(Inquiry &inquiry, const SizeBounds &bounds,
                         const std::vector<bool> &inAddress) {
  Problem &problem = inquiry.problem;
  const Term bounded = bounds.formula(problem.pool);
  const auto isPossible = [&](Term violation) {
    return !problem.solver.refutesAtOnce(violation && bounded);
  };
  for (const Claim &claim : problem.model.overflows)
    if (!inAddress[claim.site] &&
        (isPossible(problem.above(claim)) || isPossible(problem.below(claim))))
      return inquiry.assume(std::format("no signed overflow in a condition, such as at {}",
                                        lineOf(problem.kernel, claim.site)));
}

} // namespace

void checkOverflow(Inquiry &inquiry, SizeBounds &bounds) {
  Problem &problem = inquiry.problem;
  const bool wanted = inquiry.checks.has(DefectKind::Overflow);
  const bool strict = wanted && inquiry.checks.strictOverflow;
  std::set<ir::ValueId> assumed;
  std::optional<SmallInput> small;
  bounds.turnToOverflow();
  const std::uint64_t lastWork = problem.pool.work + mostWorkOnBounds;
  const auto isExcluded = [&](const Claim &claim, Term violation) {
    bool excluded = violation.isFalse();
    if (strict)
      return problem.solver.refutesQuickly(violation);
    problem.solver.finishesBy(lastWork, [&] {
      excluded = problem.solver.refutesQuickly(violation) ||
                 (inquiry.outcome.proved() && bounds.exclude(problem, claim, violation));
    });
    return excluded || (!violation->has(trait::open) && problem.solver.refutesQuickly(violation));
  };
  const auto isCertain = [&](Term violation) {
    if (!small)
      small.emplace(problem);
    return !small->avoids(violation) && unavoidable(problem, violation);
  };
  const std::vector<bool> inAddress = ir::feedsAddressOrLoopBound(problem.kernel);
  const auto isOfAddress = [&](const Claim &claim) { return inAddress[claim.site]; };
  // Later values tend to need the tighter bounds, which then serve for the earlier ones.
  for (const Claim &claim :
       problem.model.overflows | std::views::reverse | std::views::filter(isOfAddress))
    for (const Term violation : {problem.above(claim), problem.below(claim)}) {
      if (isExcluded(claim, violation))
        continue;
      if (strict || (wanted && !inquiry.closed(DefectKind::Overflow) && isCertain(violation)))
        inquiry.ruleOut({DefectKind::Overflow, {claim.site}, ir::none, culpritIn(claim.value)},
                        violation);
      else
        assumed.insert(claim.site);
    }
  if (!assumed.empty())
    inquiry.assume(std::format("no signed overflow in an address or a loop bound, such as at {}",
                               lineOf(problem.kernel, *assumed.begin())));
  if (inquiry.outcome.proved())
    assumeConditionsFit(inquiry, bounds, inAddress);
}

} // namespace lockstep::prove

#include "prove/settle_model.h"

#include "prove/model/builder.h"
#include "prove/model/history.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

bool contains(const ir::Kernel &kernel, std::initializer_list<ir::Op> ops) {
  return std::ranges::any_of(kernel.instructions, [&](const ir::Instruction &instruction) {
    return std::ranges::contains(ops, instruction.op);
  });
}

/// Marks each load of local memory that a write may share a barrier interval with.
void findUnsteadyLoads(const ir::Kernel &kernel, const AccessModel &model, Plan &plan) {
  const auto isLocal = [&](const Access &access) {
    return access.object < kernel.objects.size() &&
           kernel.objects[access.object].space == ir::Space::Local;
  };
  if (std::ranges::none_of(model.accesses, isLocal))
    return;
  const History barriers = History::ofBarriers(
      kernel, model, [&](const Event &event) { return ordersGroup(kernel[event.site], ir::Space::Local); });
  std::set<std::pair<ir::ObjectId, ir::ValueId>> writtenAfter;
  std::set<ir::ObjectId> copiedTo;
  for (const Access &access : model.accesses | std::views::filter(isLocal)) {
    if (access.mode == Access::Mode::Read)
      continue;
    if (access.async)
      copiedTo.insert(access.object);
    for (const Origin &origin : barriers.at(access.at.block, access.site))
      writtenAfter.emplace(access.object, origin.site);
  }
  for (const Access &access : model.accesses | std::views::filter(isLocal))
    if (kernel[access.site].op == ir::Op::Load &&
        (copiedTo.contains(access.object) ||
         std::ranges::any_of(barriers.at(access.at.block, access.site), [&](const Origin &origin) {
           return writtenAfter.contains({access.object, origin.site});
         })))
      plan.outdated |= plan.unsteadyLoads.insert(access.site).second;
}

class Settler {
public:
  Settler(const ir::Kernel &source, LaunchSpace launches, const Checks &wanted, Term given,
          Solver &decider)
      : kernel(source), checks(wanted), solver(decider), pool(given.pool()), analysis(source),
        precondition(given),
        result{.space = std::move(launches), .background = given, .pinnedCells = pool.truth(true)} {
    // In CUDA a thread that has exited is ordered with no barrier, so only the race check sees to it
    // that its writes disturb nobody.
    plan.trustsSharedCells =
        checks.has(DefectKind::Race) || kernel.language == ir::Language::OpenCL;
  }

  SettledModel run() {
    pinFromPreconditions();
    result.background = result.background && result.space.background();
    do
      build();
    while (!hypothesesHold());
    return std::move(result);
  }

private:
  void build() {
    do {
      result.model = buildModel(pool, kernel, analysis, result.space, plan);
      findUnsteadyLoads(kernel, result.model, plan);
    } while (plan.outdated);
  }

  /// A precondition such as `n == 512` makes products linear if it is put in from the start.
  void pinFromPreconditions() {
    std::vector<Term> conditions = conjunctsOf(precondition);
    if (contains(kernel, {ir::Op::Require, ir::Op::Assume})) {
      const Plan fresh = plan;
      plan.hopeful = false;
      build();
      for (const Term condition : result.model.preconditions)
        conditions.append_range(conjunctsOf(condition));
      plan = fresh;
    }
    for (const Term condition : conditions)
      pinFrom(pinnedIn(condition));
    result.background = pinnedIn(result.background);
    result.space.pin(plan.pinned);
  }

  Term pinnedIn(Term term) const {
    Substitution substitute;
    for (const auto &[atom, value] : plan.pinned)
      substitute.bind(atom, value);
    return substitute(term);
  }

  void pinFrom(Term condition) {
    if (condition->kind != Kind::Zero || condition->has(trait::ids | trait::counters | trait::unsolved))
      return;
    const Term difference = condition->operands[0];
    const Polynomial sum = Polynomial::of(difference);
    for (const auto &[atom, coefficient] : sum.addends | std::views::reverse) {
      if (atom->kind != Kind::Apply || magnitude(coefficient) != 1)
        continue;
      const Term value = atom - difference * coefficient;
      const Symbol::Role role = atom->symbol->role;
      const bool isCell = role == Symbol::Role::Memory && atom->operands.size() == 1 &&
                          atom->operands[0].isConstant();
      const bool pinnable = role == Symbol::Role::Parameter
                                ? !value->has(trait::data) && !mentions(value, atom)
                                : value.isConstant() && (isCell || role == Symbol::Role::Size);
      if (!pinnable || !value->range.within(atom->range))
        continue;
      for (auto &[other, known] : plan.pinned)
        known = Substitution(atom, value)(known);
      plan.pinned[atom] = value;
      if (isCell)
        result.pinnedCells = result.pinnedCells && condition;
      return;
    }
  }

  bool hypothesesHold() {
    Problem problem(kernel, result.space, result.model, result.background, solver);
    struct Open {
      const Hypothesis *hypothesis;
      Term violation;
      Plan::Hope fallback;
    };
    std::vector<Open> needBounds;
    bool allHold = true;
    const auto giveUp = [&](const Hypothesis &hypothesis, Plan::Hope fallback) {
      Plan::Hope &hope = plan.hopes[hypothesis.site];
      hope = std::max(hope, fallback);
      allHold = false;
    };
    for (const Hypothesis &hypothesis : result.model.hypotheses) {
      const Claim &claim = hypothesis.claim;
      const bool allowance = hypothesis.aboutWideWrap && !checks.strictOverflow;
      const Plan::Hope whenBelow =
          hypothesis.aboutWideWrap && claim.allowed.lo == 0 ? Plan::Hope::NotAbove : Plan::Hope::None;
      // Falling just below zero is no matter of size.
      if (const Term low = problem.below(claim); !solver.refutesQuickly(low)) {
        if (allowance && claim.allowed.lo != 0)
          needBounds.push_back({&hypothesis, low, whenBelow});
        else
          giveUp(hypothesis, whenBelow);
      }
      if (const Term high = problem.above(claim); !solver.refutesQuickly(high)) {
        if (allowance)
          needBounds.push_back({&hypothesis, high, Plan::Hope::None});
        else
          giveUp(hypothesis, Plan::Hope::None);
      }
    }
    if (!allHold)
      return false;
    result.bounds = {};
    // Later values tend to need the tighter bounds, which then serve for the earlier ones.
    for (const auto &[hypothesis, violation, fallback] : needBounds | std::views::reverse)
      if (!result.bounds.exclude(problem, hypothesis->claim, violation))
        giveUp(*hypothesis, fallback);
    return allHold;
  }

  const ir::Kernel &kernel;
  const Checks &checks;
  Solver &solver;
  TermPool &pool;
  KernelFacts analysis;
  Term precondition;
  Plan plan;
  SettledModel result;
};

} // namespace

SettledModel settleModel(const ir::Kernel &kernel, LaunchSpace space, const Checks &checks,
                         Term precondition, Solver &solver) {
  return Settler(kernel, std::move(space), checks, precondition, solver).run();
}

} // namespace lockstep::prove

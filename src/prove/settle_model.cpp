#include "prove/settle_model.h"

#include "prove/check/assertions.h"
#include "prove/check/races.h"
#include "prove/check/tickets.h"
#include "prove/model/builder.h"
#include "prove/model/effects.h"
#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>
#include <ranges>

namespace lockstep::prove {
namespace {

class Settler {
public:
  Settler(const ir::Kernel &source, LaunchSpace launches, const Checks &wanted, Term given,
          Solver &decider)
      : kernel_(source), checks_(wanted), solver_(decider), pool_(given.pool()), analysis_(source),
        precondition_(given),
        result_{
            .space = std::move(launches), .background = given, .pinnedCells = pool_.truth(true)} {}

  SettledModel run() {
    pinFromPreconditions();
    result_.background = result_.background && result_.space.background();
    do
      build();
    while (!hypothesesHold() || !lanesAttend() || !ticketsAreDrawnAlone() ||
           !contentsAreVouchedFor());
    result_.distrusted = plan_.distrusted;
    return std::move(result_);
  }

private:
  void build() {
    do
      result_.model = buildModel(pool_, kernel_, analysis_, result_.space, plan_);
    while (plan_.outdated);
  }

  /// A precondition such as `n == 512` makes products linear if it is put in from the start.
  void pinFromPreconditions() {
    std::vector<Term> conditions = conjunctsOf(precondition_);
    if (kernel_.uses(ir::Op::Require) || kernel_.uses(ir::Op::Assume)) {
      const Plan fresh = plan_;
      plan_.hopeful = false;
      build();
      for (const Term condition : result_.model.preconditions)
        conditions.append_range(conjunctsOf(condition));
      everWritten_ = plan_.written;
      plan_ = fresh;
    }
    for (const Term condition : conditions)
      pinFrom(pinnedIn(condition), conditions);
    result_.background = pinnedIn(result_.background);
    result_.space.pin(plan_.pinned);
  }

  Term pinnedIn(Term term) const {
    Substitution substitute;
    for (const auto &[atom, value] : plan_.pinned)
      substitute.bind(atom, value);
    return substitute(term);
  }

  void pin(Term atom, Term value) {
    for (auto &[other, known] : plan_.pinned)
      known = Substitution(atom, value)(known);
    plan_.pinned[atom] = value;
  }

  /// Given that the size is positive and the two have no bit in common. The solver takes the powers
  /// one by one.
  void pinToPowerOfTwo(Term size, Term below) {
    if (below != size - 1 || !size->isVariable() || !isOfLaunch(size))
      return;
    const Range exponents{0, bitLength(size->range.hi) - 1};
    pin(size, powerOfTwo(pool_.apply({"log2(" + size->symbol->name + ")", exponents, trait::open,
                                      Symbol::Role::Size})));
  }

  void pinFrom(Term condition, const std::vector<Term> &all) {
    if (condition->kind != Kind::Zero ||
        condition->has(trait::ids | trait::counters | trait::unsolved))
      return;
    const Term difference = condition->operands[0];
    if (difference->kind == Kind::BitAnd &&
        solver_.refutesAtOnce(allOf(pool_, all) && difference->operands[0] < 1))
      pinToPowerOfTwo(difference->operands[0], difference->operands[1]);
    const Polynomial sum = Polynomial::of(difference);
    for (const auto &[atom, coefficient] : sum.addends | std::views::reverse) {
      if (atom->kind != Kind::Apply || magnitude(coefficient) != 1)
        continue;
      const Term value = atom - difference * coefficient;
      const Symbol::Role role = atom->symbol->role;
      const bool isCell = role == Symbol::Role::Memory && atom->operands.size() == 1 &&
                          atom->operands[0].isConstant() &&
                          !everWritten_.contains(atom->symbol->object);
      const bool pinnable = role == Symbol::Role::Parameter
                                ? !value->has(trait::data) && !mentions(value, atom)
                                : value.isConstant() && (isCell || role == Symbol::Role::Size);
      if (!pinnable || !value->range.within(atom->range))
        continue;
      pin(atom, value);
      if (isCell)
        result_.pinnedCells = result_.pinnedCells && condition;
      return;
    }
  }

  /// The model takes memory to change only at barriers, which the race check normally vouches for.
  /// If that is off, lets lock-step order accesses, or does not see an assertion's reads, find out
  /// here which objects a full check would vouch for.
  bool contentsAreVouchedFor() {
    const bool fullyChecked = checks_.has(DefectKind::Race) && checks_.lockStepWidth == 0;
    if (fullyChecked && result_.model.probes.empty())
      return true;
    AccessModel probed = result_.model;
    probed.accesses.append_range(probed.probes);
    Problem problem(kernel_, result_.space, probed, result_.background, plan_.distrusted, solver_);
    Checks strict = checks_;
    strict.lockStepWidth = 0;
    const auto quietly = [&](const auto &check) {
      Outcome outcome;
      Inquiry inquiry(problem, strict, outcome, pool_.truth(true), nullptr,
                      fullyChecked ? Effort::Full : Effort::Quick);
      check(inquiry);
      return outcome.proved();
    };
    ExitedThreads exited;
    const bool converges = quietly([&](Inquiry &inquiry) { exited = checkDivergence(inquiry); });
    const std::size_t before = plan_.distrusted.size();
    for (const ir::ObjectId object : plan_.written)
      if (kernel_.objects[object].space != ir::Space::Private &&
          !plan_.distrusted.contains(object) &&
          (!fullyChecked || std::ranges::contains(probed.probes, object, &Access::object)) &&
          !(converges && quietly([&](Inquiry &inquiry) { checkRaces(inquiry, exited, object); })))
        plan_.distrusted.insert(object);
    return plan_.distrusted.size() == before;
  }

  bool lanesAttend() {
    const AccessModel &model = result_.model;
    Problem problem = problemOfModel();
    bool allDo = true;
    for (const Site site : model.attendedByAll)
      if (const auto event = std::ranges::find(model.synchronisations, site.value, &Event::site);
          event == model.synchronisations.end() || !isAttendedByAll(problem, *event)) {
        plan_.hopes[site] = Plan::Hope::None;
        allDo = false;
      }
    return allDo;
  }

  bool ticketsAreDrawnAlone() {
    bool allAre = true;
    for (const Ticket &ticket : result_.model.tickets)
      if (const Site site{ticket.site, loneTicketSlot};
          kernel_.objects[ticket.object].space == ir::Space::Local &&
          plan_.hopeAt(site) != Plan::Hope::None && !isDrawnAlone(problemOfModel(), ticket)) {
        plan_.hopes[site] = Plan::Hope::None;
        allAre = false;
      }
    return allAre;
  }

  Problem problemOfModel() {
    return {kernel_, result_.space, result_.model, result_.background, plan_.distrusted, solver_};
  }

  bool hypothesesHold() {
    Problem problem = problemOfModel();
    struct Open {
      const Hypothesis *hypothesis;
      Term violation;
      Plan::Hope fallback;
    };
    std::vector<Open> needBounds;
    bool allHold = true;
    const auto giveUp = [&](const Hypothesis &hypothesis, Plan::Hope fallback) {
      Plan::Hope &hope = plan_.hopes[hypothesis.site];
      hope = std::max(hope, fallback);
      allHold = false;
    };
    for (const Hypothesis &hypothesis : result_.model.hypotheses) {
      const Claim &claim = hypothesis.claim;
      if (hypothesis.topic == Hypothesis::Topic::Invariant) {
        if (solver_.decide(failureOf(problem, claim), Effort::Brief) != Answer::Unsatisfiable)
          giveUp(hypothesis, Plan::Hope::None);
        continue;
      }
      const bool wide = hypothesis.topic != Hypothesis::Topic::Range;
      const bool allowance =
          wide && hypothesis.topic != Hypothesis::Topic::WideValue && !checks_.strictOverflow;
      const Plan::Hope whenBelow =
          wide && claim.allowed.lo == 0 ? Plan::Hope::NotAbove : Plan::Hope::None;
      // Falling just below zero is no matter of size.
      if (const Term low = problem.below(claim); !solver_.refutesQuickly(low)) {
        if (allowance && claim.allowed.lo != 0)
          needBounds.push_back({&hypothesis, low, whenBelow});
        else
          giveUp(hypothesis, whenBelow);
      }
      // Only invariants bound a variable with no closed form, and they may need a solver.
      const bool worthSolver =
          wide && claim.value->has(trait::unsolved) && !claim.value->has(trait::data);
      if (const Term high = problem.above(claim);
          !solver_.refutesQuickly(high) && !(worthSolver && solver_.refutes(high, Effort::Brief))) {
        if (allowance)
          needBounds.push_back({&hypothesis, high, Plan::Hope::None});
        else
          giveUp(hypothesis, Plan::Hope::None);
      }
    }
    if (!allHold)
      return false;
    result_.bounds = {};
    // Later values tend to need the tighter bounds, which then serve for the earlier ones.
    for (const auto &[hypothesis, violation, fallback] : needBounds | std::views::reverse)
      if (!result_.bounds.exclude(problem, hypothesis->claim, violation,
                                  hypothesis->topic == Hypothesis::Topic::WideIndex))
        giveUp(*hypothesis, fallback);
    return allHold;
  }

  const ir::Kernel &kernel_;
  const Checks &checks_;
  Solver &solver_;
  TermPool &pool_;
  KernelFacts analysis_;
  Term precondition_;
  Plan plan_;
  std::set<ir::ObjectId> everWritten_;
  SettledModel result_;
};

} // namespace

SettledModel settleModel(const ir::Kernel &kernel, LaunchSpace space, const Checks &checks,
                         Term precondition, Solver &solver) {
  return Settler(kernel, std::move(space), checks, precondition, solver).run();
}

} // namespace lockstep::prove

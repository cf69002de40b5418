#include "prove/infer/search.h"

#include "prove/infer/layout.h"
#include "prove/model/entries.h"
#include "prove/solve/context.h"
#include "prove/terms/bits.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"
#include "support/error.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace lockstep::prove {
namespace {

constexpr int mostAttemptsToProve = 32;
constexpr int mostAttemptsToWeaken = 16;
constexpr std::uint64_t mostWorkToProve = 45'000'000;
constexpr std::uint64_t mostWorkToWeaken = 10'000'000;
constexpr unsigned mostConditionsChosen = 8;
constexpr unsigned mostAlternatives = 2;
constexpr unsigned mostLayoutRounds = 4;

/// The size that a condition such as `blockDim.x == 256` fixes, and its value.
std::optional<std::pair<Term, Int>> blockSizeIn(Term condition, const LaunchSpace &space) {
  if (condition->kind != Kind::Zero)
    return std::nullopt;
  const Polynomial sum = Polynomial::of(condition->operands[0]);
  if (sum.addends.size() != 1 || !std::ranges::contains(space.block, sum.addends[0].monomial))
    return std::nullopt;
  return std::pair(sum.addends[0].monomial, -sum.constant);
}

/// As `n >= 32 * ((n + 31) / 32)` does.
bool roundsAnArgument(Term condition) {
  const std::vector<Term> &parts = condition->operands[0]->operands;
  return parts.size() == 2 && mentions(parts[1], parts[0]);
}

bool mentionsBlock(Term condition, const LaunchSpace &space) {
  return std::ranges::any_of(
      space.block, [&](Term size) { return !size.isConstant() && mentions(condition, size); });
}

} // namespace

Conditions ConditionSearch::State::all() const {
  Conditions both = chosen;
  both.append_range(layout);
  return both;
}

ConditionSearch::ConditionSearch(Attempts &owner, IsRealistic isRealistic)
    : attempts_(owner), pool_(owner.pool), solver_(owner.solver), simple_(owner),
      isRealistic_(std::move(isRealistic)) {}

std::optional<Obstacle> ConditionSearch::attempt(const Conditions &conditions) {
  if (--attemptsLeft_ < 0)
    return Obstacle{};
  try {
    return attempts_.firstObstacle(allOf(pool_, conditions), effort_);
  } catch (const InputError &) {
    return Obstacle{};
  }
}

/// Whether a condition leaves room for a full warp, for several groups, and for the accesses in
/// question to be made as often as before. One that leaves a single thread proves anything.
bool ConditionSearch::spares(const Obstacle &obstacle, Term condition) {
  const bool ofBlock = mentionsBlock(condition, attempts_.space);
  const auto excludes = [&](Term run) {
    return solver_.refutes(run && condition, Effort::Cheap) && !solver_.refutes(run, Effort::Cheap);
  };
  return std::ranges::none_of(obstacle.runs, excludes) &&
         ((ofBlock && !obstacle.mayLackBarrier) ||
          std::ranges::none_of(obstacle.repeats, excludes));
}

/// `n % 32 == 0` says what `n >= 32 * gridDim.x` does, where the grid is just large enough.
Term ConditionSearch::plainer(Term condition, Term question) {
  std::vector<Term> parts = conjunctsOf(question);
  std::erase_if(parts, [](Term part) { return part->has(trait::inputs & ~trait::open); });
  const Term launch = allOf(pool_, parts);
  const Conditions multiples = simple_.divisibilities(condition);
  const auto implies = [&](Term multiple) {
    return solver_.refutes(launch && multiple && !condition, Effort::Cheap) &&
           !solver_.refutesQuickly(launch && multiple);
  };
  const auto tiesGridToIt = [&](Term part) {
    return std::ranges::any_of(attempts_.space.grid,
                               [&](Term size) {
                                 return !size.isConstant() && mentions(part, size) &&
                                        mentions(condition, size);
                               }) &&
           !simple_.divisibilities(part).empty();
  };
  if (condition->kind == Kind::NonNegative &&
      (roundsAnArgument(condition) || std::ranges::any_of(parts, tiesGridToIt)) &&
      !implies(pool_.truth(true)))
    if (const auto found = std::ranges::find_if(multiples, implies); found != multiples.end())
      return *found;
  return condition;
}

/// Adds conditions to the state and to the question, until that is settled or no more are found.
bool ConditionSearch::settlesByLayout(Obstacle &obstacle, State &state) {
  bool added = false;
  for (unsigned round = 0; round < mostLayoutRounds; ++round) {
    const Layout layout = layoutOf(obstacle.question, obstacle.runs[0], attempts_);
    // Once strides have been guessed, what is left may be the guess's fault.
    obstacle.hasUnreadLayout = layout.dependsOnArguments && (added || !layout.isOffByConstant);
    Conditions fresh;
    for (const Term condition : layout.conditions)
      if (const Term plain = plainer(condition, obstacle.question);
          attempts_.canBeStated(plain) && !std::ranges::contains(state.layout, plain) &&
          !std::ranges::contains(fresh, plain))
        // Deduction can use the extent, where a multiple would take a solver.
        fresh.append_range(conjunctsOf(plain && condition));
    if (fresh.empty() || !spares(obstacle, allOf(pool_, fresh)))
      break;
    added = true;
    state.layout.append_range(fresh);
    dropImplied(state.layout, {});
    obstacle.question = obstacle.question && allOf(pool_, fresh);
    if (solver_.refutesQuickly(obstacle.question))
      return true;
  }
  return added && solver_.refutes(obstacle.question, Effort::Cheap);
}

/// Gives the first obstacle that no layout removes.
std::optional<Obstacle> ConditionSearch::addLayout(State &state) {
  while (true) {
    std::optional<Obstacle> obstacle = attempt(state.all());
    if (!obstacle || !obstacle->question.exists())
      return obstacle;
    sawLocalRace_ |= obstacle->mayLackBarrier;
    // Only local memory of no fixed length is carved up by arguments.
    if (obstacle->suspicion.kind == DefectKind::Race &&
        !(obstacle->mayLackBarrier && attempts_.kernel.objects[obstacle->suspicion.object].bytes) &&
        settlesByLayout(*obstacle, state))
      continue;
    if (!solver_.refutes(obstacle->question, Effort::Brief))
      return obstacle;
    effort_ = std::max(effort_, Effort::Brief);
  }
}

/// An earlier question may have allowed a larger block than this one does.
bool ConditionSearch::shrinkBlock(const Obstacle &obstacle, State &state) {
  const LaunchSpace &space = attempts_.space;
  for (Term &condition : state.chosen) {
    const auto fixed = blockSizeIn(condition, space);
    if (!fixed)
      continue;
    const Term id = obstacle.localId[static_cast<std::size_t>(
        std::ranges::find(space.block, fixed->first) - space.block.begin())];
    const std::optional<Int> size = simple_.smallerBlock(obstacle.question, id);
    if (!size)
      continue;
    Conditions chosen = state.chosen;
    std::ranges::replace(chosen, condition, equal(fixed->first, *size));
    const Term threads = space.groupSize() >= obstacle.leastThreads;
    if (solver_.refutesQuickly(allOf(pool_, chosen) && threads))
      continue;
    state = {std::move(chosen)};
    return true;
  }
  return false;
}

/// No condition can be stated on what only the host code knows, such as a warp size by which it
/// divides.
bool ConditionSearch::restsOnHost(const Obstacle &obstacle) const {
  return obstacle.excess.exists() && obstacle.excess->has(trait::nonlinear) &&
         attempts_.mentionsHostValue(obstacle.excess);
}

std::vector<Term> ConditionSearch::remediesFor(const Obstacle &obstacle) {
  // Whole groups leaving together is a matter of remainders, which takes a solver.
  const Effort effort =
      obstacle.suspicion.kind == DefectKind::Divergence ? Effort::Cheap : Effort::Quick;
  const auto sparing = [&](Conditions shapes) {
    std::erase_if(shapes, [&](Term shape) { return !spares(obstacle, shape); });
    return shapes;
  };
  Conditions remedies = sparing(simple_.blocksExcluding(obstacle.question));
  for (const Term condition :
       remedies.empty() ? simple_.othersAgainst(obstacle, effort) : Conditions{}) {
    const Term question = obstacle.question && condition;
    if (remedies.size() < mostAlternatives &&
        (condition->has(trait::data) ? solver_.refutes(withEntryFacts(question), Effort::Brief)
                                     : solver_.refutes(question, effort)))
      if (const Term plain = plainer(condition, obstacle.question); spares(obstacle, plain))
        remedies.push_back(plain);
  }
  if (remedies.empty())
    remedies = sparing(simple_.flatBlocksExcluding(obstacle.question));
  // It takes a model built on a power of two to tell whether that helps.
  return remedies.empty() ? sparing(simple_.powersOfTwo(obstacle.question)) : remedies;
}

std::optional<ConditionSearch::State>
ConditionSearch::exploreRemedies(Obstacle obstacle, const State &state, unsigned depth) {
  Conditions remedies = remediesFor(obstacle);
  // Each dimension of the grid may need a condition of its own, so take the first by itself.
  Term inOneRow = obstacle.question;
  for (const Term id : obstacle.groupId | std::views::drop(1))
    inOneRow = id.isConstant() ? inOneRow : inOneRow && equal(id, twinOf(id));
  if (remedies.empty() && obstacle.suspicion.kind == DefectKind::Race &&
      inOneRow != obstacle.question && !solver_.refutes(inOneRow, Effort::Cheap)) {
    obstacle.question = inOneRow;
    remedies = remediesFor(obstacle);
  }
  for (const Term condition : remedies) {
    State next = state;
    if (mentionsBlock(condition, attempts_.space))
      std::erase_if(next.layout, [&](Term old) { return mentionsBlock(old, attempts_.space); });
    next.chosen.append_range(conjunctsOf(condition));
    if (std::optional<State> found = explore(std::move(next), depth + 1))
      return found;
  }
  return std::nullopt;
}

std::optional<ConditionSearch::State> ConditionSearch::explore(State state, unsigned depth) {
  if (solver_.refutesQuickly(allOf(pool_, state.chosen) &&
                             attempts_.space.groupSize() >= leastThreads_))
    return std::nullopt;
  const std::optional<Obstacle> obstacle = addLayout(state);
  if (obstacle && obstacle->mayLackBarrier)
    leastThreads_ = std::max(leastThreads_, obstacle->leastThreads);
  if (!obstacle)
    return isRealistic_(allOf(pool_, state.all()), sawLocalRace_) ? std::optional(state)
                                                                  : std::nullopt;
  if (!obstacle->question.exists())
    return std::nullopt;
  if (depth == 0 || depth > furthestDepth_) {
    furthestDepth_ = depth;
    const bool isIncomplete = obstacle->hasUnreadLayout || restsOnHost(*obstacle);
    // A witness would then change no verdict.
    const bool isNotWorthMuch =
        isIncomplete && !obstacle->mayLackBarrier && solver_.keepsProducts(obstacle->question);
    furthest_ = {.conditions = state.all(),
                 .isIncomplete = isIncomplete,
                 .effort = isNotWorthMuch ? Effort::Brief : Effort::Full};
  }
  if (depth == mostConditionsChosen)
    return std::nullopt;

  if (State smaller = state; shrinkBlock(*obstacle, smaller))
    return explore(std::move(smaller), depth + 1);

  if (std::optional<State> found = exploreRemedies(*obstacle, state, depth))
    return found;
  // The question may only have been too hard for a brief effort.
  if (solver_.keepsProducts(obstacle->question) ||
      !solver_.refutes(obstacle->question, Effort::Full))
    return std::nullopt;
  effort_ = Effort::Full;
  return explore(std::move(state), depth + 1);
}

/// Tries upper limits in the place of the block's fixed sizes.
void ConditionSearch::openBlock(State &state) {
  const LaunchSpace &space = attempts_.space;
  const auto prove = [&](const Conditions &chosen) {
    State weaker{chosen};
    // A layout that is found anew may contradict the limits, which would prove anything.
    if (chosen == state.chosen || addLayout(weaker) ||
        solver_.refutes(allOf(pool_, weaker.all()) && allOf(pool_, state.all()), Effort::Cheap))
      return false;
    state = std::move(weaker);
    return true;
  };
  Conditions limited;
  Conditions others;
  Int threads = 1;
  for (const Term condition : state.chosen) {
    const auto fixed = blockSizeIn(condition, space);
    if (!fixed || fixed->second < largestBlock)
      limited.push_back(fixed && fixed->second > 1 ? fixed->first <= fixed->second : condition);
    threads *= fixed ? fixed->second : 1;
    if (!fixed)
      others.push_back(condition);
  }
  // A kernel that knows only linear ids may well be launched in rows.
  others.push_back(threads == 1 ? pool_.truth(true) : space.groupSize() <= threads);
  if ((simple_.flatBlock().size() == 2 && prove(others)) || limited == state.chosen ||
      prove(limited))
    return;
  const Term width = space.block[0];
  if (!width.isConstant() &&
      std::ranges::any_of(state.chosen, [&](Term chosen) { return mentions(chosen, width); })) {
    limited.push_back(zero(bitAnd(width, width - 1)));
    if (prove(limited))
      return;
    limited.push_back(width >= ir::warpWidth);
    prove(limited);
  }
}

/// Drops from a range of the conditions all that the proof can do without, by halving the range.
void ConditionSearch::dropUnneeded(Conditions &conditions, std::size_t begin, std::size_t end) {
  if (begin == end)
    return;
  Conditions fewer = conditions;
  fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(begin),
              fewer.begin() + static_cast<std::ptrdiff_t>(end));
  if (!attempt(fewer)) {
    conditions = std::move(fewer);
  } else if (end - begin > 1) {
    dropUnneeded(conditions, (begin + end) / 2, end);
    dropUnneeded(conditions, begin, (begin + end) / 2);
  }
}

void ConditionSearch::dropImplied(Conditions &conditions, const Conditions &ordinary) {
  for (std::size_t i = conditions.size(); i-- > 0;) {
    Conditions others = conditions;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    // A proof reads a sign off the intervals, so it must still be there to read.
    const Term rest = allOf(pool_, others) && attempts_.space.background();
    const Term condition = conditions[i];
    if (std::ranges::contains(ordinary, condition) && condition->kind == Kind::NonNegative
            ? Context(rest).intervalOf(condition->operands[0]).lo >= 0
            : solver_.refutesAtOnce(rest && !condition))
      conditions = std::move(others);
  }
}

void ConditionSearch::weaken(Conditions &conditions, const State &state,
                             const Conditions &ordinary) {
  // A model in which a divisor may be zero is large, so those are tried last or not at all.
  Term needed = pool_.truth(true);
  Term divides = pool_.truth(true);
  for (const Attempts::Divisor &divisor : attempts_.divisors()) {
    Term &kind = divisor.placesWrite ? needed : divides;
    kind = kind && isPositive(divisor.size);
  }
  const auto isIn = [](Term condition, Term all) { return beyond(condition, all).isTrue(); };
  const auto dropAmong = [&](const auto &fits) {
    const auto rest = std::ranges::stable_partition(conditions, fits);
    dropUnneeded(conditions, 0, conditions.size() - rest.size());
  };
  // The last choice was made for a question that all the others left open.
  for (const Term chosen :
       state.chosen | std::views::drop(ordinary.size()) | std::views::reverse | std::views::drop(1))
    if (const auto place =
            static_cast<std::size_t>(std::ranges::find(conditions, chosen) - conditions.begin());
        place < conditions.size() && !mentionsBlock(chosen, attempts_.space))
      dropUnneeded(conditions, place, place + 1);
  dropAmong([&](Term one) {
    return std::ranges::contains(ordinary, one) && !isIn(one, needed && divides);
  });
  dropAmong([&](Term one) { return isIn(one, divides) && !isIn(one, needed); });
}

/// Runs a job on a budget, and says whether that was enough.
bool ConditionSearch::within(std::uint64_t work, int attempts, const std::function<void()> &job) {
  attemptsLeft_ = attempts;
  return solver_.finishesBy(pool_.work + work, job) && attemptsLeft_ >= 0;
}

ConditionSearch::Result ConditionSearch::run() {
  const Conditions ordinary = simple_.ordinarySizes();
  State start{ordinary};
  start.chosen.append_range(simple_.flatBlock());
  furthest_.conditions = start.chosen;
  std::optional<State> found;
  const bool finished =
      within(mostWorkToProve, mostAttemptsToProve, [&] { found = explore(start, 0); });
  furthest_.isIncomplete |= !finished;
  if (!found)
    return furthest_;

  within(mostWorkToWeaken, mostAttemptsToWeaken, [&] { openBlock(*found); });
  Conditions conditions = found->all();
  std::erase_if(conditions, [](Term condition) { return condition.isTrue(); });
  within(mostWorkToWeaken, mostAttemptsToWeaken, [&] {
    dropImplied(conditions, ordinary);
    weaken(conditions, *found, ordinary);
  });
  return {.conditions = std::move(conditions), .proves = true, .effort = effort_};
}

} // namespace lockstep::prove

#include "prove/check/candidates.h"

#include "prove/solve/sampling.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

/// Where to look for the open values, in turn. Small positive sizes make a witness easy to read and
/// quick to run, and keep clear of overflow.
constexpr std::array<Range, 6> searchRanges = {{
    {1, 8},
    {1, 2048},
    {0, 2048},
    {-2048, 2048},
    {-twoTo(24), twoTo(24)},
    {},
}};
/// The sizes that a sample wishes for.
struct Sample {
  std::array<Int, 3> block;
  Int argument = 0;
};
constexpr std::array<Sample, 6> samples = {{{{32, 1, 1}, 2},
                                            {{64, 2, 2}, 65},
                                            {{1024, 1, 1}, 2},
                                            {{32, 32, 1}, 300},
                                            {{32, 1, 1}, 0},
                                            {{32, 1, 1}, -3}}};
constexpr unsigned mostCandidates = 2;
constexpr unsigned mostUndecided = 2;
constexpr Int largestGroupSimulated = 1024;

class Search {
public:
  Search(Problem &asked, Term goal) : problem_(asked), space_(asked.space), formula_(goal) {
    for (const auto &sizes : {space_.block, space_.grid, space_.groupId})
      wanted_.append_range(sizes);
    for (const Term id : space_.groupId)
      wanted_.push_back(problem_.anywhere(id));
    wanted_.push_back(space_.dimensions);
    wanted_.push_back(space_.warpSize);
    wanted_.append_range(space_.parameters);

    TermSet seen;
    const auto collect = [&](Term part) {
      if (part->kind != Kind::Apply)
        return;
      if (part->symbol->role != Symbol::Role::Other)
        symbols_.push_back(part);
      if (part->symbol->role == Symbol::Role::Memory)
        cells_.push_back(part);
    };
    visitParts(formula_, seen, collect);
    secondGroup_ = std::ranges::any_of(
        space_.groupId, [&](Term id) { return !id.isConstant() && seen.contains(twinOf(id)); });
    for (const Term term : wanted_)
      visitParts(term, seen, collect);
    // What a cell holds at the start counts for more than what it holds after a barrier.
    std::ranges::stable_sort(cells_, {}, [](Term cell) { return cell->operands.size(); });
    for (const Term cell : cells_)
      wanted_.insert(wanted_.end(), {cell->operands[0], cell});
  }

  /// Makes each size at least the first of these that the formula allows, so that threads have work
  /// and loops repeat.
  Solution withSizesFrom(std::initializer_list<Int> wishes) {
    const Term runnable = formula_ && space_.block[0] <= largestGroupSimulated;
    Term large = runnable;
    std::vector<Term> sizes = space_.parameters;
    sizes.push_back(space_.block[0]);
    for (const Term argument : sizes)
      for (const Int least : wishes)
        if (const Term larger = large && argument >= least;
            argument->has(trait::open) && !problem_.solver.refutesAtOnce(larger)) {
          large = larger;
          break;
        }
    return large == runnable ? Solution{Answer::Unsatisfiable}
                             : within({0, 4 * *wishes.begin()}, large);
  }

  /// Fixes the sizes and arguments first, which leaves the solver a linear question.
  Solution sampled(const Sample &sample) {
    std::vector<Wish> open = {{space_.warpSize, ir::warpWidth},
                              {space_.block[0], sample.block[0]},
                              {space_.block[1], sample.block[1]},
                              {space_.block[2], sample.block[2]}};
    for (const Term argument : space_.parameters)
      open.push_back({argument, sample.argument});
    for (const Term size : space_.grid)
      open.push_back({size, 2});
    std::erase_if(open, [](const Wish &one) {
      return !one.variable->isVariable() || !one.variable->has(trait::open);
    });
    const Term roomy = formula_ && space_.groupSize() <= largestGroupSimulated;
    const Term fixed = sampleValues(roomy, open);
    if (fixed.isFalse())
      return {Answer::Unsatisfiable};
    Substitution values;
    for (const Term equation : fixed.isTrue() ? std::vector<Term>{} : conjunctsOf(fixed))
      for (const auto &[size, coefficient] : Polynomial::of(equation->operands[0]).addends)
        values.bind(size, size - equation->operands[0]);
    std::vector<Term> parts = {values(roomy), fixed};
    for (const Term symbol : symbols_)
      if (!std::ranges::contains(open, symbol, &Wish::variable))
        parts.push_back(values(preference(symbol, searchRanges[2])));
    std::vector<Term> wanted = wanted_;
    for (Term &term : wanted)
      term = values(term);
    return problem_.solver.findModel(allOf(problem_.pool, parts), wanted);
  }

  Solution within(const Range &range, Term goal) {
    std::vector<Term> parts = {goal};
    for (const Term symbol : symbols_)
      parts.push_back(preference(symbol, range));
    return problem_.solver.findModel(allOf(problem_.pool, parts), wanted_);
  }

  Candidate candidateFrom(const std::vector<Int> &values) const {
    auto next = values.begin();
    const auto dimensions = [&] {
      launch::Dim3 sizes{};
      for (std::uint64_t &size : sizes)
        size = static_cast<std::uint64_t>(*next++);
      return sizes;
    };
    Candidate candidate;
    launch::Launch &launch = candidate.launch;
    launch.block = dimensions();
    launch.grid = dimensions();
    launch.globalOffset = space_.globalOffset;
    launch.sharedBytes = space_.sharedBytes;
    candidate.groups.push_back(dimensions());
    if (const launch::Dim3 other = dimensions(); secondGroup_ && other != candidate.groups[0])
      candidate.groups.push_back(other);
    std::ranges::sort(candidate.groups);
    // An assumption in any group can rule the input out.
    if ((problem_.model.assumptionTraits & trait::groupIds) != 0)
      candidate.groups.clear();
    launch.dimensions = static_cast<unsigned>(*next++);
    launch.subGroupSize = static_cast<std::uint64_t>(*next++);

    for (std::size_t i = 0; const ir::Parameter &parameter : problem_.kernel.parameters) {
      const Int value = *next++;
      // The solver knows little of floats, so those that are free are left to the simulator.
      if (ir::isInteger(parameter.type) || space_.parameters[i].isConstant() ||
          std::ranges::any_of(problem_.model.preconditions, [&](Term required) {
            return mentions(required, space_.parameters[i]);
          }))
        launch.scalars[parameter.name] = bitsOf(value, ir::bitsOf(parameter.type));
      ++i;
    }
    for (const Term cell : cells_) {
      const Int offset = *next++;
      const Int value = *next++;
      if (!isSetByHost(cell) || !Range::ofSigned(48).contains(offset))
        continue;
      const std::uint8_t bytes = cell->symbol->bytes;
      std::vector<launch::Cell> &given =
          launch.buffers[problem_.kernel.objects[cell->symbol->object].name].cells;
      if (std::ranges::none_of(given, [&](const launch::Cell &other) {
            return other.byteOffset < offset + bytes && offset < other.byteOffset + other.bytes;
          }))
        given.push_back({static_cast<std::int64_t>(offset), bytes, bitsOf(value, 8U * bytes)});
    }
    return candidate;
  }

private:
  static std::uint64_t bitsOf(Int value, unsigned width) {
    return static_cast<std::uint64_t>(floorModulo(value, twoTo(width)));
  }

  bool isSetByHost(Term cell) const {
    return problem_.kernel.objects[cell->symbol->object].isSetByHost();
  }

  Term preference(Term symbol, const Range &range) const {
    const Term anything = problem_.pool.truth(true);
    switch (symbol->symbol->role) {
    case Symbol::Role::Parameter:
      return symbol->has(trait::open) ? inRange(symbol, range) : anything;
    case Symbol::Role::Size:
      return inRange(symbol, {1, std::ranges::contains(space_.block, symbol)
                                     ? std::min(range.hi, largestGroupSimulated)
                                     : range.hi});
    case Symbol::Role::Counter: return inRange(symbol, {0, range.hi});
    case Symbol::Role::Address: return symbol >= 1;
    case Symbol::Role::Memory:
      return isSetByHost(symbol) ? inRange(symbol, {std::min<Int>(range.lo, 0), range.hi}) &&
                                       (range.lo >= 0 ? symbol->operands[0] >= 0 : anything)
                                 : anything;
    default: return anything;
    }
  }

  Problem &problem_;
  const LaunchSpace &space_;
  Term formula_;
  std::vector<Term> wanted_;
  std::vector<Term> symbols_;
  std::vector<Term> cells_;
  bool secondGroup_ = false;
};

} // namespace

bool trySamples(Problem &problem, Term formula,
                const std::function<bool(const Candidate &)> &accept) {
  if (!formula->has(trait::open))
    return false;
  Search search(problem, formula);
  std::vector<std::vector<Int>> tried;
  return std::ranges::any_of(samples, [&](const Sample &sample) {
    if (tried.size() == mostCandidates)
      return false;
    const Solution solution = search.sampled(sample);
    if (solution.answer != Answer::Satisfiable || std::ranges::contains(tried, solution.values))
      return false;
    tried.push_back(solution.values);
    return accept(search.candidateFrom(solution.values));
  });
}

bool tryCandidates(Problem &problem, Term formula,
                   const std::function<bool(const Candidate &)> &accept) {
  Search search(problem, formula);
  std::vector<std::vector<Int>> tried;
  unsigned undecided = 0;
  const auto succeeds = [&](const Solution &solution) {
    undecided += solution.answer == Answer::Unknown ? 1 : 0;
    if (solution.answer != Answer::Satisfiable || std::ranges::contains(tried, solution.values))
      return false;
    tried.push_back(solution.values);
    return accept(search.candidateFrom(solution.values));
  };

  for (const Range &range : searchRanges) {
    if (succeeds(search.within(range, formula)))
      return true;
    if (tried.size() >= mostCandidates || undecided >= mostUndecided)
      break;
  }
  return succeeds(search.withSizesFrom({5, 3, 2})) ||
         succeeds(search.withSizesFrom({2048, 130, 16, 2}));
}

} // namespace lockstep::prove

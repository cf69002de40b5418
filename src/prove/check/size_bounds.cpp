#include "prove/check/size_bounds.h"

#include "prove/solve/maximiser.h"
#include "prove/terms/logic.h"
#include "prove/terms/polynomial.h"
#include "prove/terms/print.h"

#include <algorithm>
#include <format>
#include <set>
#include <utility>

namespace lockstep::prove {
namespace {

// A bound that ordinary sizes exceed would hide what happens to most users.
constexpr Int leastCap = 128;
constexpr Int leastCapOnLaunch = 1024;
constexpr Int leastCapOnSource = twoTo(24);
/// With no closed form a small cap would only say how far the loop could be followed.
constexpr Int leastCapOnUnsolved = 4096;
constexpr Int leastCapOnFactors = twoTo(20);
constexpr Int leastRoomInExtent = twoTo(15);

/// Open sizes that could drive the claim's value. Where either of two would do, the first is used.
std::vector<Term> sizesDriving(const Problem &problem, const Claim &claim, Term violation) {
  std::vector<Term> sizes;
  Traits ids = claim.value->traits;
  TermSet seen;
  const auto collect = [&](Term part) {
    if (part->isVariable() && part->symbol->role == Symbol::Role::Parameter &&
        part->has(trait::open))
      sizes.push_back(part);
    for (unsigned d = 0; d < 3; ++d)
      ids |= (part == problem.space.block[d] ? trait::localId(d) : 0) |
             (part == problem.space.grid[d] ? trait::groupId(d) : 0);
  };
  visitParts(claim.value, seen, collect);
  // A guard or a loop's condition may be all that limits an id or a counter.
  const bool inLoop = claim.value->has(trait::counters | trait::unsolved);
  visitParts(inLoop ? beyond(violation, problem.background) : claim.at.guard, seen, collect);
  sizes.insert_range(sizes.begin(), problem.space.sizesBehind(ids));
  return sizes;
}

bool multipliesArgument(Term value) {
  const auto isArgument = [](Term factor) {
    return isOfLaunch(factor) &&
           (factor->symbol == nullptr || factor->symbol->role != Symbol::Role::Size);
  };
  return std::ranges::any_of(Polynomial::of(value).addends, [&](const Addend &addend) {
    const Term part = addend.monomial;
    return part->kind == Kind::Quotient
               ? multipliesArgument(part->operands[0])
               : part->kind == Kind::Product && std::ranges::any_of(part->operands, isArgument);
  });
}

/// As `threadIdx.y * blockDim.x` does.
bool flattensLaunch(Term value, const LaunchSpace &space) {
  return std::ranges::any_of(Polynomial::of(value).addends, [&](const Addend &addend) {
    const Term part = addend.monomial;
    const auto isSizeAcross = [&](unsigned d) {
      const auto scales = [&](Term size) { return !size.isConstant() && mentions(part, size); };
      return !part->has(trait::localId(d) | trait::groupId(d)) &&
             (scales(space.block[d]) || scales(space.grid[d]));
    };
    return part->kind == Kind::Product && part->has(trait::ids) &&
           std::ranges::any_of(std::array{0U, 1U, 2U}, isSizeAcross);
  });
}

/// As `n <= 255` does, where the kernel counts in blocks of 256.
bool emptiesLoop(Problem &problem, Term limits) {
  std::set<ir::BlockId> asked;
  return std::ranges::any_of(problem.model.accesses, [&](const Access &access) {
    if (!access.at.guard->has(trait::counters) || !asked.insert(access.at.block).second)
      return false;
    const Term made = problem.being(access.at, {});
    return problem.solver.refutesAtOnce(made && limits) && !problem.solver.refutesAtOnce(made);
  });
}

/// The largest cap that passes a test which every smaller one passes too, given that `good` does.
Int largestCap(Int good, const std::function<bool(Int)> &passes) {

  Int bad = twoTo(64);
  for (const Int likely : {twoTo(31), twoTo(32), twoTo(31) - twoTo(16)})
    if (good < likely && likely < bad)
      (passes(likely) ? good : bad) = likely;
  while (good + 1 < bad) {
    // Find the order of magnitude first.
    const Int middle =
        bad > 8 * good ? twoTo((bitLength(good) + bitLength(bad)) / 2 - 1) : (good + bad) / 2;
    (passes(middle) ? good : bad) = middle;
  }
  return good;
}

} // namespace

Term SizeBounds::formulaOf(TermPool &pool, const Limits &limits) {
  std::vector<Term> parts;
  for (const auto &[side, limit] : limits)
    parts.push_back(side.size * side.sign <= limit);
  return allOf(pool, parts);
}

Term SizeBounds::formula(TermPool &pool) const {
  Term all = formulaOf(pool, limits_);
  for (const auto &[size, limit] : extents_)
    all = all && size <= limit;
  return all;
}

SizeBounds::Limits SizeBounds::capped(const std::vector<Side> &sides, Int cap) const {
  Limits result = limits_;
  for (const Side &side : sides)
    if ((side.size * side.sign)->range.hi > cap) {
      Int &limit = result.try_emplace(side, cap).first->second;
      limit = std::min(limit, cap);
    }
  return result;
}

/// Where sizes multiply, a limit on each would have to be small. This limits the largest value
/// itself, as in `pitch * height <= 2147483647`.
bool SizeBounds::excludeByExtent(Problem &problem, const Claim &claim, Term violation) {
  const bool above = violation == problem.above(claim);
  const Term value = above ? claim.value : -claim.value;
  const Int limit = above ? claim.allowed.hi : -claim.allowed.lo;
  if (!multipliesArgument(value) && !flattensLaunch(value, problem.space))
    return false;
  Term made = problem.being(claim.at, {value});
  // A signed overflow is undefined whatever the bound says, so that may leave out negative sizes.
  Limits signs;
  if (isUndefined_)
    for (const Term size : sizesDriving(problem, claim, violation))
      if (mentions(value, size) && !problem.solver.refutesAtOnce(problem.background && size < 0))
        signs[{size, -1}] = 0;
  made = made && formulaOf(problem.pool, signs);

  Context context(made);
  const Term highest = Maximiser(made, context).highest(value);
  if (!highest.exists() || (highest->has(trait::power) && !isUndefined_))
    return false;
  Polynomial extent = Polynomial::of(highest);
  extent.extract([&](const Addend &addend) {
    return addend.coefficient < 0 && context.intervalOf(addend.monomial).lo >= 0;
  });
  const auto isModest = [&](Int number) { return magnitude(number) <= limit / leastRoomInExtent; };
  const bool hasOneSize = extent.addends.size() == 1 && extent.addends[0].monomial->isVariable();
  if (hasOneSize || !isModest(extent.constant) ||
      !std::ranges::all_of(extent.addends, isModest, &Addend::coefficient))
    return false;

  const Int room = limit - std::max<Int>(0, std::exchange(extent.constant, 0));
  const Term size = extent.toTerm(problem.pool);
  if (problem.solver.refutesAtOnce(made && size <= room))
    return false;
  for (const auto &[side, least] : signs)
    limits_[side] = least;
  const auto implies = [](Context &known, const auto &a, const auto &b) {
    return known.intervalOf(a.first - b.first).lo >= a.second - b.second;
  };
  const std::pair added(size, room);
  if (size.isConstant() ||
      std::ranges::any_of(extents_, [&](const auto &old) { return implies(context, old, added); }))
    return true;

  Context everywhere(problem.background);
  std::erase_if(extents_, [&](const auto &old) { return implies(everywhere, added, old); });
  extents_.push_back(added);
  return true;
}

bool SizeBounds::exclude(Problem &problem, const Claim &claim, Term violation, bool isIndex) {
  if (!isIndex || claim.allowed.hi < Range::ofSigned(64).hi)
    return limit(problem, claim, violation, isIndex);
  // No buffer comes near such sizes, so one line stands for all their limits.
  const bool isMatterOfSize = SizeBounds(*this).limit(problem, claim, violation, isIndex);
  limitsWideIndices_ |= isMatterOfSize;
  return isMatterOfSize;
}

bool SizeBounds::limit(Problem &problem, const Claim &claim, Term violation, bool isIndex) {
  Solver &solver = problem.solver;
  if (!limits_.empty() && solver.refutesQuickly(violation && formulaOf(problem.pool, limits_)))
    return true;
  if (isIndex && excludeByExtent(problem, claim, violation))
    return true;
  std::vector<Side> sides;
  const std::vector<Term> sizes = sizesDriving(problem, claim, violation);
  for (const int sign : {1, -1})
    for (const Term size : sizes)
      if ((size * sign)->range.hi > 1)
        sides.push_back({size, sign});
  if (sides.empty())
    return false;

  const auto under = [&](Int cap) {
    return violation && formulaOf(problem.pool, capped(sides, cap));
  };
  const Int floor = !isIndex                            ? leastCapOnSource
                    : claim.value->has(trait::unsolved) ? leastCapOnUnsolved
                                                        : leastCap;
  const bool direct = solver.refutesAtOnce(under(floor));
  const auto passes = [&](Int cap) {
    return direct ? solver.refutesAtOnce(under(cap)) : solver.refutesQuickly(under(cap));
  };
  if (!passes(floor))
    return false;
  if (isIndex && claim.allowed.hi >= Range::ofSigned(64).hi && passes(leastCapOnLaunch))
    return true;
  Int cap = largestCap(floor, passes);
  const std::size_t before = sides.size();
  for (std::size_t i = sides.size(); i-- > 0;) {
    const Side dropped = sides[i];
    sides.erase(sides.begin() + static_cast<std::ptrdiff_t>(i));
    if (!passes(cap))
      sides.insert(sides.begin() + static_cast<std::ptrdiff_t>(i), dropped);
  }
  if (sides.size() != before && passes(cap + 1))
    cap = largestCap(cap, passes);

  const auto isLaunchSize = [](const Side &side) {
    const Symbol *first = factorsOf(side.size)[0]->symbol;
    return first == nullptr || first->role == Symbol::Role::Size;
  };
  if (cap < leastCapOnLaunch && std::ranges::any_of(sides, isLaunchSize))
    return false;
  // Such a bound would say far less than the proof does, which covers every run with no overflow.
  if (isUndefined_ && sides.size() > 1 && cap < leastCapOnFactors)
    return false;
  Limits found = capped(sides, cap);
  const Term within = formulaOf(problem.pool, found);
  if (solver.refutesQuickly(problem.being(claim.at, {claim.value}) && within) ||
      (cap < leastRoomInExtent && emptiesLoop(problem, within)))
    return false;
  limits_ = std::move(found);
  return true;
}

std::vector<std::string> SizeBounds::describe() const {
  std::vector<std::string> lines;
  for (const auto &[side, limit] : limits_)
    lines.push_back(std::format("{} {} {}", toString(side.size),
                                side.sign > 0 ? "<=" : ">=", limit * side.sign));
  for (const auto &[size, limit] : extents_)
    lines.push_back(std::format("{} <= {}", toString(size), limit));
  if (limitsWideIndices_)
    lines.emplace_back("64-bit indices < 2^63");
  return lines;
}

} // namespace lockstep::prove

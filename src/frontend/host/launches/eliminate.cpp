#include "frontend/host/launches/eliminate.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

constexpr std::uint32_t largestExpression = 64;
constexpr std::uint32_t simpleCondition = 5;
constexpr std::size_t mostHostValues = 6;
constexpr std::size_t mostConditions = 48;
/// A wider range says little more than the type does.
constexpr Wide largestBoundKept = Wide{1} << 20U;

bool hasSlot(Expr expr) { return !partsOf(expr, Slot).empty(); }

/// A number that is known to divide the value.
std::uint64_t divisorOf(Expr expr) {
  const auto lowestBit = [](std::uint64_t number) { return number & (~number + 1); };
  const auto factor = [&](Expr part) {
    return expr->type.isSigned ? divisorOf(part) : lowestBit(divisorOf(part));
  };
  switch (expr->kind) {
  case Constant: return expr->value > 0 && expr->value <= largestBoundKept ? expr->number() : 1;
  case Convert: return expr->at(0)->fits(expr->type) ? divisorOf(expr->at(0)) : 1;
  case Mul: return std::max(factor(expr->at(0)), factor(expr->at(1)));
  case Add:
  case Sub: return std::gcd(factor(expr->at(0)), factor(expr->at(1)));
  case And:
    return expr->at(1)->isConstant() ? std::max<std::uint64_t>(lowestBit(expr->at(1)->number()), 1)
                                     : 1;
  default: return 1;
  }
}

class Eliminator {
public:
  Eliminator(Pool &pool, const Launch &launch) : pool_(pool) {
    for (const Expr condition : launch.conditions)
      if (hasSlot(condition))
        count(condition, isMultipleOfSlot(condition) ? 2 : 1);
      else
        noteBound(condition);
    for (const Expr length : launch.lengths | std::views::values)
      count(length, 1);
    if (launch.sharedBytes != nullptr)
      count(launch.sharedBytes, 1);
    // So does a condition between such unknowns alone.
    for (const Expr condition : launch.conditions)
      if (const ExprSet unknowns = partsOf(condition, Unknown);
          !hasSlot(condition) && unknowns.size() > 1 &&
          std::ranges::all_of(unknowns, [&](Expr one) { return uses_.contains(one); }))
        count(condition, 1);
  }

  [[nodiscard]] bool isKept(Expr expr) const {
    if (expr->size > largestExpression || expr->holdsAddress || expr->kind == Offset)
      return false;
    // Why the host chose one value over another is of no use to a proof.
    if (expr->kind == Choice && !partsOf(expr->at(0), Unknown).empty() &&
        (expr->at(0)->size > simpleCondition || expr->at(0)->kind == Unknown))
      return false;
    if (expr->kind == Unknown)
      return uses_.contains(expr) && uses_.at(expr) > 1;
    return std::ranges::all_of(expr->operands(), [&](Expr part) { return isKept(part); });
  }

  /// A consequence of the condition that holds only what is kept.
  Expr weaken(Expr condition) {
    // That the host could divide by a quotient costs a proof more than it gives.
    if (condition->kind == Not && condition->at(0)->kind == Equal &&
        !partsOf(condition, Div).empty())
      return pool_.truth(true);
    if (isKept(condition))
      return condition;
    const Expr a = condition->at(0);
    const Expr b = condition->at(1);
    Expr weaker = pool_.truth(true);
    if (condition->kind == And || condition->kind == Or)
      weaker = pool_.binary(condition->kind, weaken(a), weaken(b));
    else if (condition->kind == Choice)
      weaker = either(a, weaken(b), weaken(condition->at(2)));
    else if (condition->kind == Equal && isKept(a) && a->type != boolType)
      weaker = describe(a, b);
    return isKept(weaker) ? weaker : pool_.truth(true);
  }

private:
  /// As `n == rows * ?`, which is worth an unknown that occurs nowhere else.
  static bool isMultipleOfSlot(Expr condition) {
    if (condition->kind != Equal || condition->at(1)->kind != Mul)
      return false;
    const Expr product = condition->at(1);
    return product->type.isSigned && hasSlot(product) &&
           std::ranges::contains(product->operands(), Unknown, &Node::kind);
  }

  void count(Expr expr, unsigned weight) {
    if (expr->size <= largestExpression)
      for (const Expr unknown : partsOf(expr, Unknown))
        uses_[unknown] += weight;
  }

  /// Has an unknown that is compared with a constant stand for itself clamped, whose range shows.
  void noteBound(Expr condition) {
    const bool holds = condition->kind != Not;
    const Expr less = holds ? condition : condition->at(0);
    if (less->kind != Less)
      return;
    const bool isFirst = less->at(0)->kind == Unknown;
    const Expr unknown = less->at(isFirst ? 0 : 1);
    const Expr limit = less->at(isFirst ? 1 : 0);
    if (unknown->kind != Unknown || !limit->isConstant())
      return;
    const Wide step = isFirst ? -1 : 1;
    Expr &clamped = clamped_.try_emplace(unknown, unknown).first->second;
    clamped = pool_.binary(isFirst == holds ? Min : Max, clamped,
                           pool_.constant(limit->value + (holds ? step : 0), limit->type));
  }

  Expr either(Expr condition, Expr then, Expr otherwise) {
    const Expr exact = pool_.choice(condition, then, otherwise);
    return isKept(exact) ? exact : pool_.binary(Or, then, otherwise);
  }

  /// What follows for `subject` from its being equal to `value`.
  Expr describe(Expr subject, Expr value) {
    if (isKept(value))
      return pool_.equal(subject, value);
    if (value->kind == Choice && value->size <= largestExpression)
      if (const Expr cases = either(value->at(0), describe(subject, value->at(1)),
                                    describe(subject, value->at(2)));
          isKept(cases))
        return cases;
    const auto number = [&](Wide amount) { return pool_.constant(amount, value->type); };
    const auto isTelling = [](Wide bound) {
      return bound > -largestBoundKept && bound < largestBoundKept;
    };
    std::vector<Expr> facts;
    const Expr range = pool_.substitute(value, clamped_);
    if (isTelling(range->low))
      facts.push_back(pool_.atMost(number(range->low), subject));
    if (isTelling(range->high))
      facts.push_back(pool_.atMost(subject, number(range->high)));
    if (const std::uint64_t divisor = divisorOf(value); divisor > 1 && isTelling(divisor))
      facts.push_back(pool_.equal(pool_.binary(Rem, subject, number(divisor)), number(0)));
    if (value->kind == Min || value->kind == Max)
      for (const Expr limit : value->operands())
        if (isKept(limit))
          facts.push_back(value->kind == Min ? pool_.atMost(subject, limit)
                                             : pool_.atMost(limit, subject));
    return pool_.allOf(facts);
  }

  Pool &pool_;
  ExprMap<unsigned> uses_;
  ExprMap<Expr> clamped_;
};

} // namespace

void eliminateLooseUnknowns(Pool &pool, Launch &launch) {
  for (bool changed = true; changed;) {
    Eliminator eliminator(pool, launch);
    std::vector<Expr> kept;
    for (const Expr condition : launch.conditions)
      addConjuncts(pool, eliminator.weaken(condition), kept);
    kept.resize(std::min(kept.size(), mostConditions));
    changed =
        std::erase_if(launch.lengths,
                      [&](const auto &length) { return !eliminator.isKept(length.second); }) != 0 ||
        kept != launch.conditions;
    launch.conditions = std::move(kept);
    if (launch.sharedBytes != nullptr && !eliminator.isKept(launch.sharedBytes)) {
      launch.sharedBytes = nullptr;
      changed = true;
    }
    if (!changed && launch.mentions(Unknown).size() > mostHostValues) {
      const auto largest = std::ranges::max_element(
          launch.conditions, {}, [](Expr condition) { return partsOf(condition, Unknown).size(); });
      changed = largest != launch.conditions.end() && !partsOf(*largest, Unknown).empty();
      if (changed)
        launch.conditions.erase(largest);
    }
  }
}

void eliminateUnusedParts(Pool &pool, const std::set<std::size_t> &unused, Launch &launch) {
  ExprSet loose = launch.mentions(Slot);
  std::erase_if(loose, [&](Expr slot) { return !unused.contains(slot->number() - firstPartSlot); });
  loose.merge(launch.mentions(HostValue));
  ExprMap<Expr> unknowns;
  ExprMap<Expr> leaves;
  for (const Expr leaf : loose)
    leaves[unknowns[leaf] = pool.unknown(leaf->type)] = leaf;
  launch.rewrite([&](Expr expr) { return pool.substitute(expr, unknowns); });
  eliminateLooseUnknowns(pool, launch);
  launch.rewrite([&](Expr expr) { return pool.substitute(expr, leaves); });
}

} // namespace lockstep::frontend::host

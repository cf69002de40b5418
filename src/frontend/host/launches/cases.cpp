#include "frontend/host/launches/cases.h"

#include <algorithm>
#include <ranges>

namespace lockstep::frontend::host {
namespace {

using enum Kind;

constexpr unsigned mostSplits = 16;
constexpr std::uint32_t largestUnabbreviated = 16;

/// What some conjuncts say of the expressions in them.
class Knowledge {
public:
  explicit Knowledge(Pool &pool) : pool_(pool) {}

  Expr simplify(Expr expr) {
    if (const auto found = values_.find(expr); found != values_.end())
      return found->second;
    expr = pool_.rebuild(expr, [&](Expr part) { return simplify(part); });
    if (const auto found = values_.find(expr); found != values_.end())
      return found->second;
    if (expr->kind != Less && expr->kind != Equal)
      return expr;
    const auto [aLow, aHigh] = boundsOf(expr->at(0));
    const auto [bLow, bHigh] = boundsOf(expr->at(1));
    if (aHigh < bLow)
      return pool_.truth(expr->kind == Less);
    return (expr->kind == Less ? aLow >= bHigh : aLow > bHigh) ? pool_.truth(false) : expr;
  }

  void learn(Expr fact) {
    const bool holds = fact->kind != Not;
    const Expr atom = holds ? fact : fact->at(0);
    values_[atom] = pool_.truth(holds);
    const Expr a = atom->at(0);
    const Expr b = atom->at(1);
    if (atom->kind == Equal && holds && b->isConstant())
      values_[a] = b;
    else if (atom->kind == Equal && holds && a->kind == Unknown && b->kind == Unknown)
      values_[std::max(a, b, ByAge())] = std::min(a, b, ByAge());
    else if (atom->kind == Equal && holds && a->kind == Unknown && b->size > largestUnabbreviated)
      abbreviate(b, a);
    else if (atom->kind == Equal && !holds && b->is(boundsOf(a).first))
      order(b, a, 1);
    else if (atom->kind == Less && holds)
      order(a, b, 1);
    else if (atom->kind == Less)
      order(b, a, 0);
  }

private:
  using Bounds = std::pair<Wide, Wide>;

  [[nodiscard]] Bounds boundsOf(Expr expr) const {
    const auto found = bounds_.find(expr);
    return found == bounds_.end() ? Bounds{expr->low, expr->high} : found->second;
  }

  void abbreviate(Expr value, Expr name) {
    values_[value] = name;
    // The same bits with the other sign are what a conversion was made from.
    const Type other{value->type.bits, !value->type.isSigned};
    values_[pool_.convert(value, other)] = pool_.convert(name, other);
  }

  void order(Expr smaller, Expr larger, Wide gap) {
    const Bounds below = boundsOf(smaller);
    const Bounds above = boundsOf(larger);
    bounds_[smaller] = {below.first, std::min(below.second, above.second - gap)};
    bounds_[larger] = {std::max(above.first, below.first + gap), above.second};
  }

  Pool &pool_;
  ExprMap<Expr> values_;
  ExprMap<Bounds> bounds_;
};

/// Simplifies each fact by those after it, never by itself, and reverses their order. Nothing if
/// they cannot all hold.
std::optional<Knowledge> sweep(Pool &pool, std::vector<Expr> &facts) {
  Knowledge knowledge(pool);
  std::vector<Expr> kept;
  for (const Expr fact : facts | std::views::reverse) {
    const std::size_t before = kept.size();
    addConjuncts(pool, knowledge.simplify(fact), kept);
    for (const Expr conjunct : kept | std::views::drop(before)) {
      if (conjunct->is(0))
        return std::nullopt;
      knowledge.learn(conjunct);
    }
  }
  facts = std::move(kept);
  return knowledge;
}

/// Says whether the facts may hold.
bool simplify(Pool &pool, Visit &visit) {
  for (int pass = 0; pass < 2; ++pass) {
    std::optional<Knowledge> knowledge = sweep(pool, visit.facts);
    if (!knowledge)
      return false;
    visit.forEachValue([&](Expr &value) { value = knowledge->simplify(value); });
  }
  return true;
}

bool isRejected(const Signature &signature, const Visit &visit) {
  Wide threads = 1;
  for (std::size_t slot = 0; slot < firstPartSlot; ++slot) {
    if (visit.values[slot]->is(0) || visit.values[slot]->low > Wide{largestSizes[slot]})
      return true;
    if (slot < firstGridSlot)
      threads *= std::max<Wide>(visit.values[slot]->low, 1);
  }
  return threads >
         std::min<Wide>(mostThreadsInBlock, signature.mostThreads.value_or(mostThreadsInBlock));
}

/// The condition of an outermost choice that may give a constant.
Expr choiceOfConstant(Expr expr) {
  if (expr->kind == Choice && (expr->at(1)->isConstant() || expr->at(2)->isConstant() ||
                               choiceOfConstant(expr->at(1)) || choiceOfConstant(expr->at(2))))
    return expr->at(0);
  for (const Expr operand : expr->operands())
    if (const Expr condition = choiceOfConstant(operand))
      return condition;
  return nullptr;
}

void collectBases(Pool &pool, Expr pointer, ExprSet &bases) {
  if (pointer->kind == Choice) {
    collectBases(pool, pointer->at(1), bases);
    collectBases(pool, pointer->at(2), bases);
  } else if (const Expr base = pool.split(pointer).first; !base->isConstant()) {
    bases.insert(base);
  }
}

Expr conditionToSplitOn(Pool &pool, const Signature &signature, const Visit &visit) {
  for (const Expr size : visit.values | std::views::take(firstGridSlot))
    if (const Expr condition = choiceOfConstant(size))
      return condition;
  ExprMap<Expr> pointerWith;
  for (const auto &[part, pointer] :
       std::views::zip(signature.parts, visit.values | std::views::drop(firstPartSlot))) {
    ExprSet bases;
    if (part.isPointer)
      collectBases(pool, pointer, bases);
    if (pointer->kind == Choice &&
        std::ranges::any_of(bases, [&](Expr base) { return visit.symbols.contains(base); }))
      return pointer->at(0);
    for (const Expr base : bases)
      if (const Expr other = pointerWith.try_emplace(base, pointer).first->second; other != pointer)
        for (const Expr one : {pointer, other})
          if (one->kind == Choice)
            return one->at(0);
  }
  return nullptr;
}

} // namespace

bool simplifyFacts(Pool &pool, std::vector<Expr> &facts) {
  return sweep(pool, facts) && sweep(pool, facts);
}

void dropUnrelatedFacts(Visit &visit) {
  ExprSet related;
  visit.forEachValue([&](Expr value) { collect(value, Unknown, related); });
  std::vector<ExprSet> unknowns;
  unknowns.reserve(visit.facts.size());
  for (const Expr fact : visit.facts)
    unknowns.push_back(partsOf(fact, Unknown));
  const auto isRelated = [&](const ExprSet &some) {
    return std::ranges::any_of(some, [&](Expr unknown) { return related.contains(unknown); });
  };
  for (std::size_t before = 0; before != related.size();) {
    before = related.size();
    for (const ExprSet &some : unknowns)
      if (isRelated(some))
        related.insert_range(some);
  }
  std::erase_if(visit.facts, [&](Expr fact) { return !isRelated(partsOf(fact, Unknown)); });
}

std::vector<Visit> casesOf(Pool &pool, const Signature &signature, Visit visit) {
  std::vector<Visit> cases;
  std::vector<Visit> waiting;
  waiting.push_back(std::move(visit));
  for (unsigned splits = 0; !waiting.empty();) {
    Visit next = std::move(waiting.back());
    waiting.pop_back();
    if (!simplify(pool, next) || isRejected(signature, next))
      continue;
    const Expr condition =
        splits < mostSplits ? conditionToSplitOn(pool, signature, next) : nullptr;
    if (condition == nullptr) {
      cases.push_back(std::move(next));
      continue;
    }
    ++splits;
    for (const bool holds : {false, true}) {
      Visit &one = waiting.emplace_back(next);
      one.forEachValue(
          [&](Expr &value) { value = pool.substitute(value, {{condition, pool.truth(holds)}}); });
      one.facts.push_back(holds ? condition : pool.negation(condition));
    }
  }
  return cases;
}

} // namespace lockstep::frontend::host

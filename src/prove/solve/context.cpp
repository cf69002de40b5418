#include "prove/solve/context.h"

#include "prove/terms/logic.h"

#include <algorithm>

namespace lockstep::prove {
namespace {

constexpr unsigned propagationRounds = 4;
constexpr unsigned searchDepth = 4;
constexpr int searchSteps = 120;

/// Whether a choice is the smaller (1) or the larger (-1) of its arms, or neither (0).
Int extremumSign(Term picked) {
  const Term condition = picked->operands[0];
  const Term a = picked->operands[1];
  const Term b = picked->operands[2];
  if (condition->kind != Kind::NonNegative)
    return 0;
  if (condition == (a <= b) || condition == (a < b))
    return 1;
  return condition == (a >= b) || condition == (a > b) ? -1 : 0;
}

} // namespace

Context::Context(Term formula)
    : pool_(formula.pool()), epoch_(pool_.newEpoch()), failed_(formula.isFalse()) {
  const TermPool::Knowing nothing(pool_, nullptr);
  for (const Term part : conjunctsOf(formula)) {
    if (part->kind == Kind::NonNegative || part->kind == Kind::Zero)
      assume(Polynomial::of(part->operands[0]));
    if (part->kind == Kind::Zero)
      assume(Polynomial::of(part->operands[0]).scaled(-1));
  }
  changed_ = true;
  for (unsigned round = 0; round < propagationRounds && changed_ && !failed_; ++round) {
    changed_ = false;
    for (const Inequality &inequality : inequalities_)
      narrowAddends(inequality);
    for (const Term monomial : std::vector(bounded_)) {
      if (monomial->kind == Kind::Product)
        narrowFactors(monomial);
      else if (monomial->kind == Kind::Quotient)
        narrowDivisor(monomial);
    }
  }
}

void Context::assume(Inequality inequality) {
  if (inequality.addends.size() <= 1) {
    narrowAddends(inequality);
    return;
  }
  const Inequality &kept = inequalities_.emplace_back(std::move(inequality));
  for (const Addend &addend : kept.addends)
    inequalitiesWith_[addend.monomial].push_back(&kept);
}

void Context::narrow(Term monomial, const Range &range) {
  const Range before = intervalOf(monomial);
  const Range after = before.meet(range);
  if (after == before || failed_)
    return;
  failed_ = after.empty();
  if (failed_)
    return;
  if (bounds_.insert_or_assign(monomial, after).second)
    bounded_.push_back(monomial);
  epoch_ = pool_.newEpoch();
  changed_ = true;
}

void Context::narrowAddends(const Inequality &inequality) {
  std::vector<Range> parts;
  parts.reserve(inequality.addends.size());
  for (const auto &[monomial, coefficient] : inequality.addends)
    parts.push_back(intervalOf(monomial) * coefficient);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    Range others = Range::only(inequality.constant);
    for (std::size_t j = 0; j < parts.size(); ++j)
      others = j == i ? others : others + parts[j];
    if (others.hi >= infinity)
      continue;
    const auto [monomial, coefficient] = inequality.addends[i];
    const Int limit = floorDivide(others.hi, magnitude(coefficient));
    if (magnitude(limit) <= largestConstant)
      narrow(monomial, coefficient > 0 ? Range{-limit, infinity} : Range{-infinity, limit});
  }
}

void Context::narrowFactors(Term product) {
  const Range whole = intervalOf(product);
  for (const Term factor : product->operands) {
    const Range others = intervalOf(*cofactor(product, factor));
    if (others.lo >= 1 && whole.hi >= 0 && whole.hi < infinity)
      narrow(factor, {-infinity, whole.hi / others.lo});
    if (others.lo >= 0 && whole.lo >= 1)
      narrow(factor, {1, infinity});
  }
}

void Context::narrowDivisor(Term division) {
  const Int least = intervalOf(division).lo;
  const Int dividend = intervalOf(division->operands[0]).hi;
  if (const Term divisor = division->operands[1];
      divisor->kind == Kind::PowerOfTwo && least >= 1 && dividend < infinity)
    narrow(divisor, {1, floorDivide(dividend, least)});
}

/// By intervals, or because an inequality says just that.
bool Context::isPositive(Term term) {
  if (intervalOf(term).lo >= 1)
    return true;
  const Polynomial sum = Polynomial::of(term);
  if (sum.addends.empty())
    return false;
  return std::ranges::any_of(inequalitiesWith_[sum.addends[0].monomial],
                             [&](const Inequality *known) {
                               Polynomial surplus = sum;
                               surplus.add(*known, -1);
                               return intervalOf(surplus).lo >= 1;
                             });
}

/// If the dividend is known to be below `n * divisor`, the quotient is below `n`.
std::vector<Term> Context::limitsOfQuotient(Term division) {
  const Term dividend = division->operands[0];
  std::vector<Term> limits;
  if (dividend.isConstant())
    return limits;
  const Term part = Polynomial::of(dividend).addends.back().monomial;
  addDefinitionOf(part);
  for (const Inequality *known : inequalitiesWith_[part]) {
    const auto [times, rest] =
        dividePolynomials(known->toTerm(pool_) + dividend + 1, division->operands[1]);
    if (rest.isConstant() && rest->value <= 0)
      limits.push_back(times - 1 - division);
  }
  return limits;
}

std::vector<Term> Context::definitionOf(Term atom) {
  std::vector<Term> nonNegatives;
  const std::vector<Term> &parts = atom->operands;
  const bool divides = atom->kind == Kind::Quotient || atom->kind == Kind::Remainder;
  if (divides && isPositive(parts[1])) {
    const Term rest = atom->kind == Kind::Remainder ? atom : parts[0] - parts[1] * atom;
    nonNegatives = {rest, parts[1] - 1 - rest};
    if (intervalOf(parts[0]).lo >= 0 && (atom->kind == Kind::Remainder || !parts[1].isConstant()))
      nonNegatives.push_back(parts[0] - atom);
    if (atom->kind == Kind::Quotient && !parts[1].isConstant())
      nonNegatives.append_range(limitsOfQuotient(atom));
  } else if (atom->kind == Kind::Choice) {
    if (const Int sign = extremumSign(atom); sign != 0)
      nonNegatives = {(parts[1] - atom) * sign, (parts[2] - atom) * sign};
  } else if (atom->kind == Kind::BitAnd) {
    for (const Term operand : parts)
      if (intervalOf(operand).lo >= 0)
        nonNegatives.push_back(operand - atom);
  }
  return nonNegatives;
}

void Context::addDefinitionOf(Term atom) {
  if (!atom->has(trait::compound) || !defined_.insert(atom).second)
    return;
  for (const Term term : definitionOf(atom))
    if (Polynomial inequality = Polynomial::of(term); inequality.addends.size() > 1)
      inequalitiesWith_[atom].push_back(&inequalities_.emplace_back(std::move(inequality)));
}

Range Context::freshIntervalOf(Term term) {
  if (term.isConstant())
    return term->range;
  if (term->kind == Kind::Apply) {
    const auto found = bounds_.find(term);
    return found == bounds_.end() ? term->range : found->second;
  }

  Range range = rangeFromOperands(*term.operator->(), [&](Term part) { return intervalOf(part); });
  if (const auto found = bounds_.find(term); found != bounds_.end())
    range = range.meet(found->second);
  if (term->kind == Kind::Product)
    for (const Term part : bounded_)
      if (part != term && part->kind == Kind::Product)
        if (const std::optional<Term> rest = cofactor(term, part))
          range = range.meet(bounds_.at(part) * intervalOf(*rest));
  if (range.empty()) {
    failed_ = true;
    range = term->range;
  }
  return range;
}

Range Context::intervalOf(const Polynomial &sum) {
  Range range = Range::only(sum.constant);
  for (const auto &[monomial, coefficient] : sum.addends)
    range = range + intervalOf(monomial) * coefficient;
  return range;
}

Range Context::rangeOf(Term term) {
  if (term->isVariable())
    return intervalOf(term);
  if (const auto found = ranges_.find(term); found != ranges_.end())
    return found->second;
  const Range range{-upperBound(-term), upperBound(term)};
  failed_ |= range.empty();
  return ranges_[term] = range.empty() ? term->range : range;
}

Int Context::upperBound(Term term) {
  const TermPool::Knowing nothing(pool_, nullptr);
  const Polynomial sum = Polynomial::of(term);
  Int best = infinity;
  // Shallow searches first, so that a long fruitless branch cannot use up the steps.
  for (const unsigned depth : {1U, 2U, searchDepth}) {
    stepsLeft_ = searchSteps;
    best = std::min(best, search(sum, depth));
    if (searchSteps - stepsLeft_ <= static_cast<int>(depth))
      break;
  }
  return best;
}

Int Context::search(const Polynomial &sum, unsigned depth) {
  pool_.work += sum.addends.size();
  Int best = intervalOf(sum).hi;
  if (--stepsLeft_ <= 0 || depth == 0)
    return best;
  std::vector<Term> factorsTried;
  for (const Addend &addend : sum.addends) {
    const Term monomial = addend.monomial;
    best = std::min(best, searchByCancelling(sum, addend, pool_.constant(1), depth));
    if (monomial->kind == Kind::Choice)
      best = std::min(best, searchByArms(sum, addend, depth));
    if (monomial->kind != Kind::Product)
      continue;
    for (const Term factor : monomial->operands) {
      if (intervalOf(factor).lo >= 0)
        best = std::min(best, searchByCancelling(sum, addend, factor, depth));
      if (!std::ranges::contains(factorsTried, factor)) {
        factorsTried.push_back(factor);
        best = std::min(best, searchByFactoring(sum, factor, depth));
      }
    }
  }
  return best;
}

const Polynomial &Context::multiple(const Inequality &known, Term multiplier) {

  const std::pair key(&known, multiplier->id);
  if (const auto found = multiples_.find(key); found != multiples_.end())
    return found->second;
  return multiples_.emplace(key, Polynomial::of(known.toTerm(pool_) * multiplier)).first->second;
}

/// Adding a multiple of something non-negative can only raise a sum. Choose the multiple that
/// cancels the target, after multiplying the inequality by a factor of it that is not negative.
Int Context::searchByCancelling(const Polynomial &sum, const Addend &target, Term multiplier,
                                unsigned depth) {
  const Term cancelled =
      multiplier.isConstant() ? target.monomial : *cofactor(target.monomial, multiplier);
  addDefinitionOf(cancelled);
  const auto found = inequalitiesWith_.find(cancelled);
  if (found == inequalitiesWith_.end())
    return infinity;
  Int best = infinity;
  // The list does not grow meanwhile, since its atom is defined by now.
  for (const Inequality *known : found->second) {
    const Int there = known->coefficientOf(cancelled);
    if (there == 0 || (there < 0) == (target.coefficient < 0) || stepsLeft_ <= 0 ||
        (multiplier.isConstant() && std::ranges::contains(inUse_, known)))
      continue;
    const Int common = greatestCommonDivisor(there, target.coefficient);
    const Int scale = common == 1 ? magnitude(there) : magnitude(there) / common;
    Polynomial raised;
    try {
      raised = combination(
          sum, scale, multiplier.isConstant() ? *known : multiple(*known, multiplier),
          common == 1 ? magnitude(target.coefficient) : magnitude(target.coefficient) / common);
    } catch (const TooComplex &) {
      continue;
    }
    if (raised.addends.size() > sum.addends.size() + 1 && intervalOf(target.monomial).finite() &&
        cancelled->kind == Kind::Apply)
      continue;
    inUse_.push_back(known);
    const Int bound = search(raised, depth - 1);
    inUse_.pop_back();
    if (bound < infinity)
      best = std::min(best, scale == 1 ? bound : floorDivide(bound, scale));
  }
  return best;
}

/// Writes the sum as `factor * times + rest`, and bounds `times` alone.
Int Context::searchByFactoring(const Polynomial &sum, Term factor, unsigned depth) {
  Polynomial times;
  Polynomial rest{.constant = sum.constant};
  for (const auto &[monomial, coefficient] : sum.addends) {
    if (const std::optional<Term> other = cofactor(monomial, factor))
      times.add(*other, coefficient);
    else
      rest.add(monomial, coefficient);
  }
  const Range factorRange = intervalOf(factor);
  const Int most = search(times, depth - 1);
  if (factorRange.lo >= 0 && magnitude(most) <= twoTo(64)) {
    rest.add(factor, most);
    return search(rest, depth - 1);
  }
  const Range timesRange{-search(times.scaled(-1), depth - 1), most};
  return (factorRange * timesRange + Range{-infinity, search(rest, depth - 1)}).hi;
}

Int Context::searchByArms(const Polynomial &sum, const Addend &target, unsigned depth) {
  const std::vector<Term> &parts = target.monomial->operands;
  if ((parts[1].isConstant() && parts[2].isConstant()) || magnitude(target.coefficient) > twoTo(32))
    return infinity;
  Int worst = -infinity;
  for (const Term arm : {parts[1], parts[2]}) {
    Polynomial taken = sum;
    taken.add(target.monomial, -target.coefficient);
    taken.add(Polynomial::of(arm), target.coefficient);
    worst = std::max(worst, search(taken, depth - 1));
  }
  return worst;
}

Term Context::boundsOfSymbols() {
  const TermPool::Knowing nothing(pool_, nullptr);
  std::vector<Term> parts;
  for (const Term atom : bounded_)
    if (const Range &range = bounds_.at(atom); atom->kind == Kind::Apply)
      parts.push_back(range.lo == range.hi ? equal(atom, range.lo) : inRange(atom, range));
  return allOf(pool_, parts);
}

} // namespace lockstep::prove

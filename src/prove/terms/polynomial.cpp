#include "prove/terms/polynomial.h"

#include "prove/terms/arithmetic.h"

#include <algorithm>
#include <iterator>

namespace lockstep::prove {

Polynomial Polynomial::of(Term term) {
  if (term.isConstant())
    return {.constant = term->value};
  if (term->kind != Kind::Sum)
    return {.addends = {{term, 1}}};
  Polynomial result{.constant = term->value};
  result.addends.reserve(term->operands.size() + 2);
  for (std::size_t i = 0; i < term->operands.size(); ++i)
    result.addends.push_back({term->operands[i], term->coefficients[i]});
  return result;
}

Term Polynomial::toTerm(TermPool &pool) const {
  if (addends.empty())
    return pool.constant(constant);
  if (constant == 0 && addends.size() == 1 && addends[0].coefficient == 1)
    return addends[0].monomial;
  Node node{.kind = Kind::Sum, .value = constant};
  node.operands.reserve(addends.size());
  node.coefficients.reserve(addends.size());
  for (const auto &[monomial, coefficient] : addends) {
    if (magnitude(coefficient) > largestConstant)
      throw TooComplex();
    node.operands.push_back(monomial);
    node.coefficients.push_back(coefficient);
  }
  return pool.intern(std::move(node));
}

void Polynomial::add(Term monomial, Int coefficient) {
  if (monomial.isConstant()) {
    constant += exactProduct(monomial->value, coefficient);
    return;
  }
  const auto at = std::ranges::lower_bound(addends, monomial, OlderTerm{}, &Addend::monomial);
  if (at == addends.end() || at->monomial != monomial) {
    if (coefficient != 0)
      addends.insert(at, {monomial, coefficient});
    return;
  }
  at->coefficient += coefficient;
  if (at->coefficient == 0)
    addends.erase(at);
}

void Polynomial::add(const Polynomial &other, Int scale) {
  if (other.addends.size() > 1) {
    *this = combination(*this, 1, other, scale);
    return;
  }
  constant += exactProduct(other.constant, scale);
  for (const auto &[monomial, coefficient] : other.addends)
    add(monomial, exactProduct(coefficient, scale));
}

Polynomial Polynomial::scaled(Int scale) const { return combination(*this, scale, {}, 0); }

Polynomial combination(const Polynomial &a, Int timesA, const Polynomial &b, Int timesB) {
  Polynomial sum{.constant = exactProduct(a.constant, timesA) + exactProduct(b.constant, timesB)};
  sum.addends.reserve(a.addends.size() + b.addends.size());
  auto left = a.addends.begin();
  auto right = b.addends.begin();
  while (left != a.addends.end() || right != b.addends.end()) {
    const bool leftIsNext = right == b.addends.end() ||
                            (left != a.addends.end() && left->monomial->id <= right->monomial->id);
    Addend next{leftIsNext ? left->monomial : right->monomial};
    if (leftIsNext)
      next.coefficient = exactProduct((left++)->coefficient, timesA);
    if (right != b.addends.end() && right->monomial == next.monomial)
      next.coefficient += exactProduct((right++)->coefficient, timesB);
    if (next.coefficient != 0)
      sum.addends.push_back(next);
  }
  return sum;
}

Int Polynomial::coefficientOf(Term monomial) const {
  const auto found = std::ranges::find(addends, monomial, &Addend::monomial);
  return found == addends.end() ? 0 : found->coefficient;
}

Int Polynomial::content() const {
  Int divisor = 0;
  for (const Addend &addend : addends)
    divisor = divisor == 1 ? 1 : greatestCommonDivisor(divisor, addend.coefficient);
  return divisor;
}

Polynomial Polynomial::extract(const std::function<bool(const Addend &)> &fits) {
  Polynomial taken;
  std::ranges::copy_if(addends, std::back_inserter(taken.addends), fits);
  std::erase_if(addends, fits);
  return taken;
}

void Polynomial::divideBy(Int divisor) {
  if (divisor == 1)
    return;
  constant = floorDivide(constant, divisor);
  for (Addend &addend : addends)
    addend.coefficient /= divisor;
}

std::vector<Term> factorsOf(Term monomial) {
  return monomial->kind == Kind::Product ? monomial->operands : std::vector{monomial};
}

Term productOf(TermPool &pool, std::vector<Term> factors) {
  if (factors.size() <= 1)
    return factors.empty() ? pool.constant(1) : factors[0];
  std::ranges::sort(factors, OlderTerm{});
  return pool.intern({.kind = Kind::Product, .operands = std::move(factors)});
}

std::optional<Term> cofactor(Term monomial, Term factor) {
  if (monomial == factor)
    return monomial.pool().constant(1);
  if (monomial->kind != Kind::Product || (monomial->traits & factor->traits) != factor->traits)
    return std::nullopt;
  if (factor->kind != Kind::Product) {
    const auto place = static_cast<std::size_t>(std::ranges::find(monomial->operands, factor) -
                                                monomial->operands.begin());
    if (place == monomial->operands.size())
      return std::nullopt;
    monomial->cofactors.resize(monomial->operands.size());
    if (!monomial->cofactors[place].exists()) {
      std::vector<Term> others = monomial->operands;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(place));
      monomial->cofactors[place] = productOf(monomial.pool(), std::move(others));
    }
    return monomial->cofactors[place];
  }
  const std::vector<Term> &removed = factor->operands;
  if (!std::ranges::includes(monomial->operands, removed, OlderTerm{}))
    return std::nullopt;
  std::vector<Term> left;
  std::ranges::set_difference(monomial->operands, removed, std::back_inserter(left), OlderTerm{});
  return productOf(monomial.pool(), std::move(left));
}

Division dividePolynomials(Term dividend, Term divisor) {
  const Addend leading =
      std::ranges::max(Polynomial::of(divisor).addends, {}, [](const Addend &addend) {
        return std::pair(factorsOf(addend.monomial).size(), addend.monomial->id);
      });
  Division division{dividend.pool().constant(0), dividend};
  // Subtracting a multiple of a sum can bring in further multiples of its leading monomial.
  constexpr unsigned mostRounds = 8;
  for (unsigned round = 0; round < mostRounds; ++round) {
    Polynomial multiples;
    for (const auto &[monomial, coefficient] : Polynomial::of(division.rest).addends)
      if (coefficient % leading.coefficient == 0)
        if (const std::optional<Term> other = cofactor(monomial, leading.monomial))
          multiples.add(*other, coefficient / leading.coefficient);
    const Term times = multiples.toTerm(dividend.pool());
    if (times.is(0))
      break;
    division = {division.quotient + times, division.rest - divisor * times};
  }
  return division;
}

} // namespace lockstep::prove

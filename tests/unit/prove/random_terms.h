#pragma once

#include "prove/terms/bits.h"
#include "prove/terms/logic.h"

#include <array>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace lockstep::prove::testing {

using Values = std::array<Int, 4>;

/// A term beside a plain function that computes what it should mean.
struct Sample {
  Term term;
  std::function<Int(const Values &)> meaning;
};

/// The value of a term by the definitions of its kinds, with no simplification.
inline Int valueOf(Term term, const Values &values) {
  const auto part = [&](std::size_t i) { return valueOf(term->operands[i], values); };
  const auto divisor = [&] { return std::max<Int>(part(1), 1); };
  Int result = term->kind == Kind::Product || term->kind == Kind::And ? 1 : term->value;
  switch (term->kind) {
  case Kind::Apply: return values.at(term->symbol->object);
  case Kind::Quotient: return floorDivide(part(0), divisor());
  case Kind::Remainder: return floorModulo(part(0), divisor());
  case Kind::PowerOfTwo: return twoTo(static_cast<unsigned>(std::clamp<Int>(part(0), 0, 64)));
  case Kind::BitAnd: return part(0) & part(1);
  case Kind::Choice: return part(0) != 0 ? part(1) : part(2);
  case Kind::NonNegative: return part(0) >= 0 ? 1 : 0;
  case Kind::Zero: return part(0) == 0 ? 1 : 0;
  case Kind::NonZero: return part(0) != 0 ? 1 : 0;
  default: break;
  }
  for (std::size_t i = 0; i < term->operands.size(); ++i)
    result = term->kind == Kind::Sum  ? result + term->coefficients[i] * part(i)
             : term->kind == Kind::Or ? result | part(i)
                                      : result * part(i);
  return result;
}

/// Random terms over four variables whose values are few enough to try them all.
class RandomTerms {
public:
  explicit RandomTerms(unsigned seed) : random_(seed) {
    constexpr std::array<Range, 5> ranges = {{{0, 3}, {0, 7}, {-3, 3}, {1, 5}, {0, 1}}};
    for (std::uint32_t i = 0; i < variables_.size(); ++i)
      variables_[i] = pool.apply({.name = std::string(1, static_cast<char>('a' + i)),
                                  .range = ranges.at(below(ranges.size())),
                                  .traits = i < 2 ? trait::localId(i) : trait::open,
                                  .object = i});
  }

  void forEachAssignment(const std::function<void(const Values &)> &visit) const {
    Values values{};
    const std::function<void(std::size_t)> assign = [&](std::size_t i) {
      if (i == values.size())
        return visit(values);
      for (values[i] = variables_[i]->range.lo; values[i] <= variables_[i]->range.hi; ++values[i])
        assign(i + 1);
    };
    assign(0);
  }

  Sample integer(unsigned depth) {
    if (depth == 0 || below(8) == 0)
      return below(4) == 0 ? constant() : variable();
    const Sample a = integer(depth - 1);
    const Sample b = integer(depth - 1);
    switch (below(16)) {
    case 0: return combine(a.term - b.term, a, b, std::minus{});
    case 1: return combine(a.term * b.term, a, b, std::multiplies{});
    case 2:
    case 3: return scaledSum(a, b);
    case 4:
    case 5:
    case 6: return division(a, b);
    case 7: return combine(bitAnd(a.term, b.term), a, b, std::bit_and{});
    case 8: return combine(bitOr(a.term, b.term), a, b, std::bit_or{});
    case 9: return combine(bitXor(a.term, b.term), a, b, std::bit_xor{});
    case 10:
      return combine(minimum(a.term, b.term), a, b, [](Int x, Int y) { return std::min(x, y); });
    case 11:
      return combine(maximum(a.term, b.term), a, b, [](Int x, Int y) { return std::max(x, y); });
    case 12: {
      const Sample condition = formula(depth - 1);
      return {choice(condition.term, a.term, b.term),
              [=](const Values &v) { return (condition.meaning(v) != 0 ? a : b).meaning(v); }};
    }
    case 13: {
      const Sample count = variable();
      return combine(a.term * powerOfTwo(count.term), a, count, [](Int x, Int y) {
        return x * twoTo(static_cast<unsigned>(std::max<Int>(y, 0)));
      });
    }
    case 14: {
      const Range type = Range::ofType(3, below(2) == 0);
      return combine(wrapInto(a.term, a.term->range, type), a, a,
                     [=](Int x, Int) { return floorModulo(x - type.lo, 8) + type.lo; });
    }
    default: return combine(a.term + b.term, a, b, std::plus{});
    }
  }

  Sample formula(unsigned depth) {
    if (depth > 0 && below(4) == 0) {
      const Sample a = formula(depth - 1);
      const Sample b = formula(depth - 1);
      return below(2) == 0
                 ? combine(a.term || b.term, a, b, std::logical_or{})
                 : combine(!(a.term || b.term), a, b, [](Int x, Int y) { return x + y == 0; });
    }
    const Sample a = integer(depth);
    const Sample b = integer(below(depth + 1));
    switch (below(5)) {
    case 0:
    case 1: return combine(equal(a.term, b.term), a, b, std::equal_to{});
    case 2: return combine(!equal(a.term, b.term), a, b, std::not_equal_to{});
    case 3: return combine(a.term < b.term, a, b, std::less{});
    default: return combine(a.term >= b.term, a, b, std::greater_equal{});
    }
  }

  Term conjunction() {
    Term all = pool.truth(true);
    for (unsigned parts = 2 + below(3); parts > 0; --parts)
      all = all && formula(1 + below(2)).term;
    return all;
  }

  [[nodiscard]] const std::array<Term, 4> &variables() const { return variables_; }

  TermPool pool;

private:
  unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

  static Sample combine(Term term, const Sample &a, const Sample &b,
                        const std::function<Int(Int, Int)> &operation) {
    return {term, [=](const Values &v) { return operation(a.meaning(v), b.meaning(v)); }};
  }

  Sample constant() {
    constexpr std::array<Int, 12> usual = {0, 1, -1, 2, 3, 4, -4, 5, 6, 7, 8, 12};
    const Int value = usual.at(below(usual.size()));
    return {pool.constant(value), [=](const Values &) { return value; }};
  }

  Sample variable() {
    const unsigned i = below(variables_.size());
    return {variables_.at(i), [=](const Values &v) { return v.at(i); }};
  }

  Sample scaledSum(const Sample &a, const Sample &b) {
    const Sample scale = below(2) == 0 ? constant() : variable();
    return combine(a.term * scale.term + b.term, combine({}, a, scale, std::multiplies{}), b,
                   std::plus{});
  }

  Sample division(const Sample &a, const Sample &other) {
    const Sample given = below(2) == 0 ? constant() : other;
    const Sample b = combine(maximum(given.term, pool.constant(1)), given, given,
                             [](Int x, Int) { return std::max<Int>(x, 1); });
    switch (below(4)) {
    case 0: return combine(quotient(a.term, b.term), a, b, floorDivide);
    case 1: return combine(remainder(a.term, b.term), a, b, floorModulo);
    case 2: return combine(truncatedQuotient(a.term, b.term), a, b, std::divides{});
    default: return combine(truncatedRemainder(a.term, b.term), a, b, std::modulus{});
    }
  }

  std::mt19937 random_;
  std::array<Term, 4> variables_;
};

} // namespace lockstep::prove::testing

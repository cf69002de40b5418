#pragma once

#include "prove/terms/term.h"

#include <functional>
#include <optional>
#include <vector>

namespace lockstep::prove {

/// A monomial is an atom or a product of atoms.
struct Addend {
  Term monomial;
  Int coefficient = 0;
};

/// An integer term taken apart. The addends are in order of age, and none is zero.
struct Polynomial {
  Int constant = 0;
  std::vector<Addend> addends;

  [[nodiscard]] static Polynomial of(Term term);
  [[nodiscard]] Term toTerm(TermPool &pool) const;

  void add(Term monomial, Int coefficient);
  void add(const Polynomial &other, Int scale);
  [[nodiscard]] Polynomial scaled(Int scale) const;
  [[nodiscard]] Int coefficientOf(Term monomial) const;
  /// The greatest common divisor of the coefficients; zero if there are none.
  [[nodiscard]] Int content() const;
  /// Removes the addends that fit, and returns them.
  Polynomial extract(const std::function<bool(const Addend &)> &fits);
  /// Divides each coefficient exactly, and the constant rounding down.
  void divideBy(Int divisor);
};

/// `a * timesA + b * timesB`
[[nodiscard]] Polynomial combination(const Polynomial &a, Int timesA, const Polynomial &b,
                                     Int timesB);

[[nodiscard]] std::vector<Term> factorsOf(Term monomial);
[[nodiscard]] Term productOf(TermPool &pool, std::vector<Term> factors);
/// The monomial (or 1) that gives `monomial` when multiplied by `factor`, if there is one.
[[nodiscard]] std::optional<Term> cofactor(Term monomial, Term factor);

/// `dividend = divisor * quotient + rest`
struct Division {
  Term quotient;
  Term rest;
};
/// Takes out of `dividend` the multiples of the divisor's leading monomial.
[[nodiscard]] Division dividePolynomials(Term dividend, Term divisor);

} // namespace lockstep::prove

#pragma once

#include "prove/terms/polynomial.h"
#include "prove/terms/term.h"

#include <deque>
#include <map>
#include <vector>

namespace lockstep::prove {

/// Bounds terms, given that a formula holds. It reads the formula's top-level comparisons only.
class Context final : public RangeOracle {
public:
  explicit Context(Term formula);

  /// The comparisons cannot all hold.
  [[nodiscard]] bool contradictory() const { return failed_; }
  /// By interval arithmetic on the bounds of atoms.
  [[nodiscard]] Range intervalOf(Term term) {
    if (term->epoch != epoch_) {
      term->rangeInEpoch = freshIntervalOf(term);
      term->epoch = epoch_;
    }
    return term->rangeInEpoch;
  }
  /// Also by adding known inequalities to the term, so that `x - w` is negative if `x < w`.
  [[nodiscard]] Range rangeOf(Term term) override;
  [[nodiscard]] Int upperBound(Term term);
  /// What an atom's meaning says of it: terms that are not negative.
  [[nodiscard]] std::vector<Term> definitionOf(Term atom);
  /// The bounds found for variables and functions, as a formula.
  [[nodiscard]] Term boundsOfSymbols();

private:
  /// A polynomial that is not negative.
  using Inequality = Polynomial;

  void assume(Inequality inequality);
  void narrow(Term monomial, const Range &range);
  void narrowAddends(const Inequality &inequality);
  void narrowFactors(Term product);
  void narrowDivisor(Term division);
  void addDefinitionOf(Term atom);
  [[nodiscard]] bool isPositive(Term term);
  [[nodiscard]] std::vector<Term> limitsOfQuotient(Term division);
  [[nodiscard]] const Polynomial &multiple(const Inequality &known, Term multiplier);
  [[nodiscard]] Range freshIntervalOf(Term term);
  [[nodiscard]] Range intervalOf(const Polynomial &sum);
  [[nodiscard]] Int search(const Polynomial &sum, unsigned depth);
  [[nodiscard]] Int searchByCancelling(const Polynomial &sum, const Addend &target, Term multiplier,
                                       unsigned depth);
  [[nodiscard]] Int searchByFactoring(const Polynomial &sum, Term factor, unsigned depth);
  [[nodiscard]] Int searchByArms(const Polynomial &sum, const Addend &target, unsigned depth);

  TermPool &pool_;
  std::deque<Inequality> inequalities_;
  TermMap<std::vector<const Inequality *>> inequalitiesWith_;
  TermSet defined_;
  TermMap<Range> bounds_;
  /// The keys of `bounds`, in a repeatable order.
  std::vector<Term> bounded_;
  /// Changes with the bounds.
  std::uint64_t epoch_;
  TermMap<Range> ranges_;
  std::map<std::pair<const Inequality *, std::uint32_t>, Polynomial> multiples_;
  std::vector<const Inequality *> inUse_;
  int stepsLeft_ = 0;
  bool changed_ = false;
  bool failed_ = false;
};

} // namespace lockstep::prove

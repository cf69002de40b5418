#pragma once

#include "prove/solve/context.h"

#include <deque>
#include <functional>
#include <vector>

namespace lockstep::prove {

/// Whether a term is the same for all threads of a launch, and for all their iterations.
[[nodiscard]] bool isOfLaunch(Term term);

/// Bounds terms by polynomials in the open sizes and arguments, given that a formula holds.
///
/// It replaces one id or counter after another by its limit. That search is narrow, so it can go
/// far deeper than a context's: an address into a tensor takes two steps for each dimension.
class Maximiser {
public:
  /// `context` is that of the formula.
  Maximiser(Term formula, Context &context);

  /// The likeliest bound, which prefers the kernel's guards to the launch's sizes. There may be
  /// none.
  [[nodiscard]] Term highest(Term term);
  [[nodiscard]] bool isNegative(Term term);

private:
  /// A polynomial that is no smaller than another.
  struct Step {
    Polynomial raised;
    /// Lower is likelier to be tight.
    int rank = 0;
  };

  void add(const Polynomial &inequality);
  void define(Term atom);
  [[nodiscard]] bool search(const Polynomial &sum, unsigned depth,
                            const std::function<bool(const Polynomial &)> &accept);
  [[nodiscard]] std::vector<Step> cancellations(const Polynomial &sum, const Addend &target);
  [[nodiscard]] std::vector<Step> limits(const Polynomial &sum, const Addend &target);
  [[nodiscard]] bool isNegativeForLaunch(Polynomial sum);

  TermPool &pool_;
  Context &context_;
  /// Polynomials that are not negative, by the monomials in them.
  std::deque<Polynomial> inequalities_;
  TermMap<std::vector<const Polynomial *>> inequalitiesWith_;
  TermSet defined_;
  int stepsLeft_ = 0;
  unsigned nesting_ = 0;
};

} // namespace lockstep::prove

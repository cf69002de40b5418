#pragma once

#include "prove/model/walk.h"

#include <optional>
#include <span>

namespace lockstep::prove {

/// One trial iteration of a loop variable, run with a placeholder for its value.
struct Trial {
  Value first;
  Term placeholder;
  /// The next value within the variable's type, and before any wrap.
  Term next;
  Term unwrappedNext;
  /// The size of the type; zero for the exact offset of a pointer.
  Int period = 0;
};

/// A loop variable's value as a function of the counter. A guess from a trial becomes a fact by
/// induction: it is right for counter 0 by construction, and `follows` checks the step.
class Recurrence {
public:
  /// `all` are the trials of every variable of the loop.
  [[nodiscard]] static std::optional<Recurrence> guess(const Trial &trial,
                                                       std::span<const Trial> all, Term counter);

  [[nodiscard]] Term value() const { return closedForm_; }
  /// The value is only congruent to the variable's, and may lie outside its type.
  [[nodiscard]] bool wraps() const { return shape_ == Shape::Wrapping; }
  /// The value is never further from zero than at first.
  [[nodiscard]] bool shrinks() const {
    return shape_ == Shape::Halving || shape_ == Shape::Truncating;
  }
  /// Whether an iteration that starts with `value()` is sure to end with the next value.
  [[nodiscard]] bool follows(Term next, Term unwrappedNext) const;

private:
  enum class Shape : std::uint8_t {
    Linear,      ///< x += step
    Wrapping,    ///< The same, modulo the period.
    Doubling,    ///< x *= 2^m
    Halving,     ///< x >>= m
    Truncating,  ///< x /= 2^m
    Cyclic,      ///< x = (x + step) % modulus
    Delayed,     ///< x = something that does not depend on the loop's variables
    Alternating, ///< first, second, first, ...
  };

  Recurrence(Shape kind, Term form, Term index, Term operand, Term wrapsAt = {})
      : shape_(kind), closedForm_(form), counter_(index), step_(operand), modulus_(wrapsAt) {}

  [[nodiscard]] static std::optional<Recurrence> guessGeometric(const Trial &trial, Term counter);
  [[nodiscard]] static std::optional<Recurrence>
  guessAlternating(const Trial &trial, std::span<const Trial> all, Term counter);

  Shape shape_;
  Term closedForm_;
  Term counter_;
  Term step_;
  Term modulus_;
};

} // namespace lockstep::prove

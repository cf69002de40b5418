#pragma once

#include "prove/terms/substitution.h"
#include "prove/terms/term.h"

namespace lockstep::prove {

/// A value of the kernel. A truth value is a formula. Any other is an integer that is congruent to
/// its bits, so it is the signed or the unsigned value itself whenever `range` fits that type.
struct Value {
  Term term;
  /// Holds wherever the value is used; may say more than the term does.
  Range range;
  /// For a pointer: the object's number, and then `term` is the exact offset in bytes.
  Term object;

  [[nodiscard]] static Value of(Term term) { return {term, term->range}; }

  /// The same value of another thread or iteration.
  [[nodiscard]] Value restated(Substitution &substitute) const {
    const Term there = substitute(term);
    const Range both = range.meet(there->range);
    return {there, both.empty() ? range : both, object.exists() ? substitute(object) : object};
  }
};

} // namespace lockstep::prove

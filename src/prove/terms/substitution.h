#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

/// The same operation on other operands, simplified.
[[nodiscard]] Term withOperands(Term term, std::vector<Term> parts);

/// Replaces atoms, all at once, and simplifies whatever is built on them.
class Substitution {
public:
  Substitution() = default;
  Substitution(Term atom, Term replacement) { bind(atom, replacement); }

  /// Bind everything before the first use.
  void bind(Term atom, Term replacement);
  /// Also rebuild the parts with any of these traits, for an oracle to simplify.
  void revisit(Traits traits) { touched_ |= traits; }

  [[nodiscard]] Term operator()(Term term);

private:
  [[nodiscard]] Term rebuild(Term term);

  TermMap<Term> results_;
  Traits touched_ = 0;
  bool touchesEverything_ = false;
};

} // namespace lockstep::prove

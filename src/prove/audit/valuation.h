#pragma once

#include "prove/terms/term.h"

#include <map>
#include <optional>
#include <vector>

namespace lockstep::prove {

/// Gives some variables and functions their values, and works out what follows for terms. It goes
/// by what each kind of term means, and uses none of the rules that simplify them.
class Valuation {
public:
  /// A formula has the value 0 or 1. A term has none if it rests on something that has none, or on
  /// a divisor below 1.
  [[nodiscard]] std::optional<Int> operator()(Term term);

  /// For a variable, or a function at arguments that have values. Anything else is passed over.
  void set(Term application, std::optional<Int> value);
  /// Makes a term congruent to a value, if that fixes one application that has no value yet. With
  /// a period of zero the two are equal.
  void learn(Term term, Int value, Int period);

private:
  using Key = std::pair<const Symbol *, std::vector<Int>>;
  struct Memo {
    std::uint64_t time = 0;
    std::optional<Int> value;
  };

  [[nodiscard]] std::optional<Key> keyOf(Term application);
  [[nodiscard]] std::optional<Int> compute(Term term);
  [[nodiscard]] std::optional<Int> connect(Term formula);
  void learnAddend(Term sum, Int value, Int period);

  std::map<Key, Int> values_;
  /// By the id of a term. A value holds until one is replaced, and its lack until one is added.
  std::vector<Memo> memos_;
  std::uint64_t now_ = 1;
  std::uint64_t lastReplacement_ = 1;
};

} // namespace lockstep::prove

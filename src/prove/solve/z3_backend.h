#pragma once

#include "prove/terms/term.h"

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace z3 {
class context; // NOLINT(readability-identifier-naming): Z3's name.
}

namespace lockstep::prove {

using Deadline = std::chrono::steady_clock::time_point;

class OutOfTime : public std::runtime_error {
public:
  OutOfTime() : std::runtime_error("out of time") {}
};

enum class Answer : std::uint8_t { Unsatisfiable, Satisfiable, Unknown };

/// What Z3 is told beyond the meaning of a formula.
enum class Help : std::uint8_t { None, LemmasAndBounds };

struct Solution {
  Answer answer = Answer::Unknown;
  /// With Satisfiable: the value of each term that was asked for.
  std::vector<Int> values;
};

/// Puts one formula at a time to Z3: over integers, then over bit-vectors if masks remain.
class Z3Backend {
public:
  explicit Z3Backend(Deadline limit);
  ~Z3Backend();

  /// `work` is in Z3's own units, so the answer does not depend on the machine. Throws OutOfTime.
  [[nodiscard]] Solution solve(Term formula, std::span<const Term> wanted, unsigned work,
                               Help help = Help::LemmasAndBounds);

private:
  Deadline deadline_;
  /// Made on first use, since most proofs need no solver.
  std::unique_ptr<z3::context> context_;
};

} // namespace lockstep::prove

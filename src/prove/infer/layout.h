#pragma once

#include "prove/attempts.h"

#include <vector>

namespace lockstep::prove {

struct Layout {
  /// Such as `pitch >= width`.
  std::vector<Term> conditions;
  /// Some equation between addresses has an argument in it, and strides or entries of a buffer.
  bool dependsOnArguments = false;
  /// Some stride is short of its extent by a constant, whatever the arguments.
  bool isOffByConstant = false;
};

/// Reads the equations between addresses in a formula as those of an array with open strides, and
/// gives the conditions that make each stride step over all that lies within it.
/// Where an argument selects among addresses, the conditions are for each mode. `given` is what the
/// formula says of every run.
[[nodiscard]] Layout layoutOf(Term formula, Term given, Attempts &attempts);

} // namespace lockstep::prove

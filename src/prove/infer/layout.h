#pragma once

#include "prove/model/launch_space.h"

#include <vector>

namespace lockstep::prove {

struct Layout {
  /// Such as `pitch >= width`.
  std::vector<Term> conditions;
  /// An address is made of strides in some way that no such conditions were found for.
  bool isIncomplete = false;
};

/// Reads the equations between addresses in a formula as those of an array with open strides, and
/// gives the conditions that make each stride step over all that lies within it.
[[nodiscard]] Layout layoutOf(Term formula, const LaunchSpace &space);

} // namespace lockstep::prove

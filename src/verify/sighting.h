#pragma once

#include "simulate/simulator.h"

#include <algorithm>

namespace lockstep::verify {

/// A defect that the simulator saw.
struct Sighting {
  simulate::Finding finding;
  launch::Launch input;
  /// For running it again. The limit on steps is the number that the run took.
  simulate::RunOptions options;
  bool usesUninitialised = false;
};

/// Whether two findings are of one kind, at the same instructions.
[[nodiscard]] inline bool areAlike(const simulate::Finding &a, const simulate::Finding &b) {
  return a.kind == b.kind &&
         std::ranges::is_permutation(a.parties, b.parties, {}, &simulate::Party::instruction,
                                     &simulate::Party::instruction);
}

} // namespace lockstep::verify

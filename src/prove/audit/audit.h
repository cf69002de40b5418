#pragma once

#include "prove/check/inquiry.h"
#include "prove/check/size_bounds.h"

#include <vector>

namespace lockstep::prove {

/// Checks the prover's shortcuts against Z3 and the simulator. Throws FailedSelfCheck.
class Audit {
public:
  /// For a model under which a kernel was proved.
  void examine(const Inquiry &inquiry, const SizeBounds &bounds, const Rehearse &rehearse);
  /// Has Z3, with no help, look for a counterexample to each step that was taken without it.
  [[nodiscard]] SelfCheck finish(const Solver &solver, Deadline deadline);

private:
  void noteBounds(const Problem &problem, const SizeBounds &bounds);

  std::vector<Consequence> claims_;
  SelfCheck tally_;
};

} // namespace lockstep::prove

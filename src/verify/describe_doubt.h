#pragma once

#include "prove/prover.h"
#include "verify/result.h"

namespace lockstep::verify {

/// Says what was neither proved nor shown, why, and what would settle it.
[[nodiscard]] Doubt describeDoubt(const ir::Kernel &kernel, const prove::Suspicion &suspicion);

[[nodiscard]] Doubt doubtOfTime();

} // namespace lockstep::verify

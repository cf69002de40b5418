#pragma once

#include "prove/prover.h"
#include "verify/result.h"

namespace lockstep::verify {

/// A doubt for each line that the outcome leaves open to a kind of defect in an array, unless
/// `shown` marks it for that. So the set of first sites does not depend on the order of the
/// questions.
[[nodiscard]] std::vector<Doubt> doubtsBehind(const KernelResult &shown, const ir::Kernel &kernel,
                                              const prove::Outcome &outcome);

} // namespace lockstep::verify

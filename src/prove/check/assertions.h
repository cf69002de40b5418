#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// That an assertion or invariant is false, for some choice of the other thread or the earlier
/// accesses that it speaks of.
[[nodiscard]] Term failureOf(Problem &problem, const Claim &claim);

/// Checks the assertions, and looks for a run that refutes each invariant that was not proved.
void checkAssertions(Inquiry &inquiry);

} // namespace lockstep::prove

#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// That an assertion or invariant is false, for some choice of the other thread or the earlier
/// accesses that it speaks of.
[[nodiscard]] Term failureOf(Problem &problem, const Claim &claim);

void checkAssertions(Inquiry &inquiry);

/// Tries to prove or refute the invariants that the model does not use, and notes the rest.
void checkInvariants(Inquiry &inquiry);

} // namespace lockstep::prove

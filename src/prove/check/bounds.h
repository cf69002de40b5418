#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Checks that accesses stay inside every object of known length, and says how long the others
/// must be.
void checkBounds(Inquiry &inquiry);

/// The length in bytes, or no term if it is unknown.
[[nodiscard]] Term lengthOf(const Problem &problem, ir::ObjectId object);

} // namespace lockstep::prove

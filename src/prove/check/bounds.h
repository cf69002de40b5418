#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Checks that nothing goes through a null pointer or writes constant memory. Such an access
/// belongs to no array, so no other proof holds without this one.
void checkTargets(Inquiry &inquiry);

/// Checks that accesses stay inside every object of known length, and says how long the others
/// must be.
void checkBounds(Inquiry &inquiry);

/// The length in bytes, or no term if it is unknown.
[[nodiscard]] Term lengthOf(const Problem &problem, ir::ObjectId object);

/// With a proof, says which buffers have no known length, and how long they must be.
void noteUncheckedBounds(Inquiry &inquiry);

} // namespace lockstep::prove

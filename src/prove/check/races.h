#pragma once

#include "prove/check/divergence.h"
#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// That `[first, first + firstBytes)` meets `[second, second + secondBytes)`, as one equation, for
/// deduction to split.
[[nodiscard]] Term overlap(Term first, Int firstBytes, Term second, Int secondBytes);

/// Checks that no two threads make unordered, conflicting accesses to one byte, of any object or of
/// `only`.
void checkRaces(Inquiry &inquiry, const ExitedThreads &exited,
                std::optional<ir::ObjectId> only = std::nullopt);

} // namespace lockstep::prove

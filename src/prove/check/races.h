#pragma once

#include "prove/check/divergence.h"
#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Checks that no two threads make unordered, conflicting accesses to one byte.
void checkRaces(Inquiry &inquiry, const ExitedThreads &exited);

} // namespace lockstep::prove

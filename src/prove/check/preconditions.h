#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Throws InputError if the preconditions cannot all hold, since then anything could be proved.
void checkPreconditions(Inquiry &inquiry);

} // namespace lockstep::prove

#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Throws InputError if the preconditions cannot all hold, since then anything could be proved.
void checkPreconditions(Inquiry &inquiry);
/// Makes sure that no thread reaches anything that the model leaves out.
void checkModelled(Inquiry &inquiry);
/// Lists the standing assumptions that a proof of this kernel uses.
void addStandingAssumptions(Inquiry &inquiry);

} // namespace lockstep::prove

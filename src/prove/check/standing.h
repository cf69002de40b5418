#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Makes sure that no thread reaches anything that the model leaves out.
void checkModelled(Inquiry &inquiry);
/// Lists the standing assumptions that a proof of this kernel uses.
void addStandingAssumptions(Inquiry &inquiry);

} // namespace lockstep::prove

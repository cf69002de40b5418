#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// Makes sure that no uncoherent load comes after a write to its bytes, since no barrier makes it
/// see that. Asks nothing unless all is proved so far, races included.
void checkStaleReads(Inquiry &inquiry);

} // namespace lockstep::prove

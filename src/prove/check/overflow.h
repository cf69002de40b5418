#pragma once

#include "prove/check/inquiry.h"
#include "prove/check/size_bounds.h"

namespace lockstep::prove {

/// A proof covers the runs with no signed overflow. This finds bounds on the open sizes under which
/// no address or loop bound overflows, and the overflows that no open value avoids.
void checkOverflow(Inquiry &inquiry, SizeBounds &bounds);

} // namespace lockstep::prove

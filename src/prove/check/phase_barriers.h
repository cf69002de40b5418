#pragma once

#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// The model takes a barrier in memory for one of the group. That holds only if each group has set
/// it up, and nothing else writes it.
void checkPhaseBarriers(Inquiry &inquiry);

} // namespace lockstep::prove

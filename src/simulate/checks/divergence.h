#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// For a group in which no thread can go on by itself: whether all that must be at one collective
/// call are there. If not, reports divergence and ends the run.
[[nodiscard]] bool checkArrival(Group &group);

/// Whether the mask of each lane at a `_sync` operation names that lane. If not, as above.
[[nodiscard]] bool checkMasks(Group &group, const Bundle &arriving);

} // namespace lockstep::simulate

#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

// Each report of divergence ends the run.

/// Whether the lanes at a step are all of their group or sub-group that must be there, and agree on
/// what they must.
[[nodiscard]] bool haveAllArrived(Group &group, const Step &step, std::span<const Lane> there);

/// For a group in which no thread can go on by itself: whether all are at one call for the whole
/// group. If not, reports divergence.
[[nodiscard]] bool checkArrival(Group &group);

/// Whether the mask of each lane at a `_sync` operation names that lane. If not, as above.
[[nodiscard]] bool checkMasks(Group &group, const Bundle &arriving);

/// For a lane that expects another number of threads at a barrier than the first to arrive did.
void reportOtherCount(Group &group, const NamedBarrier &barrier, Lane lane, const Step &step);

/// For a group that waits for the grid, when another has ended.
void reportAbsentGroup(Group &group, GroupIndex ended);

} // namespace lockstep::simulate

#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Takes over a bundle at a warp operation. Its lanes become runnable as their partners arrive.
void arriveAtWarpOperation(Group &group, Bundle bundle);

/// Completes each warp operation that has all the live lanes of its mask.
void completeWarpOperations(Group &group);

} // namespace lockstep::simulate

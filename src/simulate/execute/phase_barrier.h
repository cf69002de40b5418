#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Takes over a bundle at a PhaseBarrier. Lanes that wait become runnable when their phase is over.
void arriveAtPhaseBarrier(Group &group, Bundle bundle);

} // namespace lockstep::simulate

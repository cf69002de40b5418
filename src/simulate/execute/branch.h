#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Takes over lanes at the end of a block: each moves to a successor, or ends.
void leaveBlock(Group &group, const Step &step, Lanes lanes);

} // namespace lockstep::simulate

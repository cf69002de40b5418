#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Executes the barrier or the asynchronous call at which the whole group waits.
void completeCollective(Group &group);

} // namespace lockstep::simulate

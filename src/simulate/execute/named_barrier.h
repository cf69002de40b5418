#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Counts each warp whose live lanes have all come to a named barrier, and lets threads go on from
/// the barriers that are full.
void completeNamedBarriers(Group &group);

} // namespace lockstep::simulate

#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// For a bundle that is about to take its step: adds to the run's traces what led up to it.
void extendTraces(Group &group, const Bundle &bundle);

} // namespace lockstep::simulate

#pragma once

#include "simulate/group.h"

namespace lockstep::simulate {

/// Executes a pure operation, pointer arithmetic or an opaque one.
void compute(Group &group, const Step &step, const Lanes &lanes);

} // namespace lockstep::simulate

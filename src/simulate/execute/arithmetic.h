#pragma once

#include "simulate/pointers.h"
#include "simulate/program.h"
#include "simulate/registers.h"

namespace lockstep::simulate {

/// Sets the values, but not the taints, of a pure step or a PointerAdd.
void applyToLanes(Registers &registers, const Step &step, const Lanes &lanes, Pointers pointers);

} // namespace lockstep::simulate

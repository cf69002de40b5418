#pragma once

#include "simulate/run.h"

namespace lockstep::simulate {

/// Looks through what the host of a finished `DeviceRun` reads back.
void checkOutputs(Run &run);

} // namespace lockstep::simulate

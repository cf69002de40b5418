#pragma once

#include "simulate/run.h"

namespace lockstep::simulate {

/// Runs the groups one after another, but lets others in while one polls memory or waits for the
/// grid. Within a group the threads at the earliest position go first, which brings those that
/// parted together again.
void runGrid(Run &run);

} // namespace lockstep::simulate

#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// Removes each Unknown that does not tie two things of the launch together, and whatever is too
/// large to help a proof. What is left follows from what was there.
void eliminateLooseUnknowns(Pool &pool, Launch &launch);

} // namespace lockstep::frontend::host

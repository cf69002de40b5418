#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// Removes each Unknown that does not tie two things of the launch together, and whatever is too
/// large to help a proof. What is left follows from what was there.
void eliminateLooseUnknowns(Pool &pool, Launch &launch);

/// The same for the arguments that the kernel turns out not to read, which are given by part.
void eliminateUnusedParts(Pool &pool, const std::set<std::size_t> &unused, Launch &launch);

} // namespace lockstep::frontend::host

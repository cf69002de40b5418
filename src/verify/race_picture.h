#pragma once

#include "verify/result.h"
#include "verify/sighting.h"

namespace lockstep::verify {

/// Runs the sighting of a race again. Empty if the two accesses cannot be found in that run.
[[nodiscard]] std::optional<RacePicture> pictureOf(const ir::Kernel &kernel,
                                                   const Sighting &sighting);

} // namespace lockstep::verify

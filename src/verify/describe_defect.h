#pragma once

#include "verify/result.h"
#include "verify/sighting.h"

namespace lockstep::verify {

/// Puts what the simulator saw in the terms of the source.
[[nodiscard]] Defect describeDefect(const ir::Kernel &kernel, const Sighting &sighting);

} // namespace lockstep::verify

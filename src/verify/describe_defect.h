#pragma once

#include "verify/result.h"
#include "verify/sighting.h"

namespace lockstep::verify {

/// Puts what the simulator saw in the terms of the source. Of the input it gives only the sizes.
[[nodiscard]] Defect describeFinding(const ir::Kernel &kernel, const Sighting &sighting);

/// The same, with all of the input.
[[nodiscard]] Defect describeDefect(const ir::Kernel &kernel, const Sighting &sighting);

} // namespace lockstep::verify

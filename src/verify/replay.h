#pragma once

#include "launch/test_file.h"
#include "verify/sighting.h"

namespace lockstep::verify {

/// A test with the input of a sighting, as far as its run touches memory. A buffer of unknown
/// length gets one that is long enough.
[[nodiscard]] launch::Test replayOf(const ir::Kernel &kernel, const Sighting &sighting);

} // namespace lockstep::verify

#pragma once

#include "launch/outline.h"
#include "launch/test_file.h"

namespace lockstep::reduce {

/// What in a launch may let a sound driver differ from the simulator, in ways that no run of that
/// shows. Absent if nothing does. Reduction takes all such things away unless they are the cause.
[[nodiscard]] std::optional<std::string> latitudeIn(const launch::TestFile &file,
                                                    const launch::Outline &outline);

} // namespace lockstep::reduce

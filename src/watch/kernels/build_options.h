#pragma once

#include "launch/test_file.h"
#include "watch/launches.h"

namespace lockstep::watch {

/// Gives a launch file the options of a build, and what stands for its device on the simulator.
/// `headers` is the folder of those that the host supplied. Gives the options that were left out,
/// which only some driver knows.
std::vector<std::string> setOptions(launch::TestFile &file, const Build &build,
                                    const std::string &headers);

} // namespace lockstep::watch

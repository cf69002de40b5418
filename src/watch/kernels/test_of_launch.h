#pragma once

#include "device/session.h"
#include "launch/test_file.h"
#include "watch/launches.h"

namespace lockstep::watch {

/// A launch as a test with one input for each argument, in their order, whose memory is all zeros.
/// Throws InputError for an argument that a launch file cannot describe.
[[nodiscard]] launch::Test testOf(const Launch &launch,
                                  const std::vector<device::Parameter> &parameters);

} // namespace lockstep::watch

#pragma once

#include "fuzz/settings.h"

namespace lockstep::fuzz {

/// Tests devices until the seeds or the time run out, and adds what it finds to the folder. Tests
/// that the folder has on record are not run again. Throws InputError.
void runCampaign(const Settings &settings, const std::vector<device::Device> &devices);

struct Exported {
  std::uint64_t files = 0;
  std::uint64_t rejected = 0;
};

/// Writes each kernel to the folder as a launch file, with its expected outputs and a test for each
/// setting of the optimiser. Throws InputError.
[[nodiscard]] Exported exportTests(const Settings &settings, const std::vector<launch::Api> &apis);

} // namespace lockstep::fuzz

#pragma once

#include "device/driver.h"
#include "launch/test_file.h"

#include <optional>
#include <string>

namespace lockstep::run {

/// Why the device is not to run a file, or one test. Absent if it may.
[[nodiscard]] std::optional<std::string> unmetNeed(const launch::Requirements &needs,
                                                   const device::DeviceInfo &device);
[[nodiscard]] std::optional<std::string>
unmetNeed(const launch::Test &test, const device::DeviceInfo &device, bool isSimulator);

/// The `-cl-std` option, where the default of OpenCL C 1.2 is not among the versions allowed.
[[nodiscard]] std::optional<std::string> languageOption(const launch::Requirements &needs,
                                                        const device::DeviceInfo &device);

} // namespace lockstep::run

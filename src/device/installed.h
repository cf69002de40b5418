#pragma once

#include "device/driver.h"

#include <vector>

namespace lockstep::device {

/// The OpenCL drivers that are registered with the loader, in the order of their files' names.
/// None is loaded. One whose file is empty or unreadable has no `library`.
[[nodiscard]] std::vector<Driver> registeredDrivers();
[[nodiscard]] Driver openClLoader();
[[nodiscard]] Driver cudaDriver();

} // namespace lockstep::device

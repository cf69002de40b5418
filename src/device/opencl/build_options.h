#pragma once

#include "device/driver.h"

#include <string>

namespace lockstep::device::opencl {

/// What is handed to a driver's compiler. It lives until the build is over.
struct BuildInput {
  std::string text;
  std::string options;
};

[[nodiscard]] BuildInput buildInputOf(const launch::Source &source, const DeviceInfo &device);

} // namespace lockstep::device::opencl

#pragma once

#include "doctor/examine.h"

#include <lockstep/lockstep.h>

namespace lockstep::library {

/// What each lockstep_device_info of a report really is.
struct FoundDevice : lockstep_device_info {
  device::Driver driver;
  std::size_t place = 0;
  device::DeviceInfo info;
  std::string extensionList;
};

/// Throws InputError for a bad time.
[[nodiscard]] device::Seconds timeoutOf(const lockstep_options &options, device::Seconds usual);
[[nodiscard]] std::filesystem::path workerOf(const lockstep_options &options);

} // namespace lockstep::library

#pragma once

#include "doctor/examine.h"

namespace lockstep::doctor {

struct Examined {
  /// Absent if the driver need not be on this machine, and is not.
  std::optional<DriverReport> report;
  device::Footprint footprint;
};

/// Takes one driver through every stage, on each of its devices.
[[nodiscard]] Examined examineDriver(const device::Driver &driver, const Options &options);

} // namespace lockstep::doctor

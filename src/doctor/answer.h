#pragma once

#include "doctor/requirements.h"

namespace lockstep::doctor {

/// Whether a machine can run a program. It points into a report.
struct Answer {
  struct Usable {
    const DriverReport *driver = nullptr;
    /// An index into the driver's devices.
    std::size_t place = 0;

    [[nodiscard]] const DeviceReport &device() const { return driver->devices[place]; }
  };

  /// GPUs first.
  std::vector<Usable> usable;
  /// If none is: a line for each device or driver that might have been, and for what else is wrong.
  std::vector<std::string> reasons;
};

[[nodiscard]] Answer answer(const Report &report, const Requirements &requirements);

} // namespace lockstep::doctor

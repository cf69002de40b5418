#pragma once

#include "doctor/examine.h"

/// Programs load every driver into one process, where one can harm another.
namespace lockstep::doctor {

/// How a process fared that used several drivers.
struct Trial {
  /// Absent if it did not get that far.
  std::optional<std::vector<device::DeviceInfo>> devices;
  std::optional<device::Fault> fault;
  device::Footprint footprint;
};

/// Loads the drivers and lists their devices. If `launches`, runs a kernel on each as well.
[[nodiscard]] Trial tryTogether(const std::vector<device::Driver> &drivers, bool launches,
                                const Options &options);

/// Adds to a report on single drivers what a trial of the loader shows, after further trials if it
/// takes those to find the cause.
void judgeLoader(const Trial &loader, const Options &options, Report &report);

} // namespace lockstep::doctor

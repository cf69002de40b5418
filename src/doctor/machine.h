#pragma once

#include "doctor/examine.h"

/// What is particular to an operating system.
namespace lockstep::doctor {

/// Why a driver's library could not be loaded, where there is more to say than the fault does.
[[nodiscard]] std::optional<Problem> explainMissing(const device::Driver &driver,
                                                    const device::Fault &fault);
/// Vendors' libraries that nothing registers, and device files that this user may not open.
[[nodiscard]] std::vector<Problem> machineWarnings(const std::vector<device::Driver> &drivers,
                                                   const Options &options);
[[nodiscard]] std::string howToInstallLoader();
[[nodiscard]] std::string howToInstallDriver();
/// What to do about a working driver that the loader passes over.
[[nodiscard]] std::string howToUnhide(const device::Driver &driver);

/// Changes whenever a footprint's files or variables do, or anything else that drivers depend on.
[[nodiscard]] std::string stateOf(const device::Footprint &footprint);

} // namespace lockstep::doctor

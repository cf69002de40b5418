#include "doctor/machine.h"

/// On Windows the drivers are reached through OpenCL.dll alone, so none has a registration of its
/// own to be at fault.
namespace lockstep::doctor {

std::optional<Problem> explainMissing(const device::Driver & /*driver*/,
                                      const device::Fault & /*fault*/) {
  return std::nullopt;
}

std::vector<Problem> machineWarnings(const std::vector<device::Driver> & /*drivers*/,
                                     const Options & /*options*/) {
  return {};
}

std::string howToInstallLoader() {
  return "install the graphics driver from your GPU's vendor, which brings OpenCL.dll";
}

std::string howToInstallDriver() {
  return "install the graphics driver from your GPU's vendor, or Intel's CPU runtime for OpenCL";
}

std::string howToUnhide(const device::Driver & /*driver*/) { return howToInstallDriver(); }

std::string stateOf(const device::Footprint & /*footprint*/) { return {}; }

} // namespace lockstep::doctor

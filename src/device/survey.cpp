#include "device/survey.h"

#include "device/installed.h"

namespace lockstep::device {

std::vector<Driver> machineDrivers() {
  std::vector<Driver> drivers = registeredDrivers();
  if (drivers.empty())
    drivers.push_back(openClLoader());
  drivers.push_back(cudaDriver());
  return drivers;
}

bool Listing::isAbsent() const {
  return driver.origin.empty() && fault && fault->cause == Fault::Cause::Missing &&
         fault->detail.starts_with(driver.library + ": ");
}

Listing listDevices(const Driver &driver, const WorkerOptions &options) {
  Listing listing = {.driver = driver};
  try {
    listing.library = loadInWorker({driver}, options);
    listing.devices = listing.library->devices();
  } catch (const Failure &failure) {
    listing.fault = failure.fault;
  }
  return listing;
}

} // namespace lockstep::device

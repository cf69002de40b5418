#pragma once

#include "device/worker.h"

#include <set>

namespace lockstep::device {

/// This machine's drivers, in the order in which their devices are numbered. The OpenCL loader is
/// among them only where no driver is registered, since it may know of some all the same.
[[nodiscard]] std::vector<Driver> machineDrivers();

/// A driver, loaded in a worker of its own.
struct Listing {
  Driver driver;
  std::optional<Fault> fault;
  std::shared_ptr<Library> library;
  std::vector<DeviceInfo> devices;

  /// Nothing says that CUDA or the loader should be there, and it is not.
  [[nodiscard]] bool isAbsent() const;
};

[[nodiscard]] Listing listDevices(const Driver &driver, const WorkerOptions &options);

/// Notices a library that is registered under several names, which loaders take only once.
class SeenLibraries {
public:
  /// For one device of each driver in turn.
  [[nodiscard]] bool isRepeat(const DeviceInfo &device) {
    return !device.libraryFile.empty() && !files_.insert(device.libraryFile).second;
  }

private:
  std::set<std::string> files_;
};

} // namespace lockstep::device

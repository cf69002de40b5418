#pragma once

#include "device/worker.h"

namespace lockstep::device {

struct Device {
  Driver driver;
  DeviceInfo info;
  std::shared_ptr<Library> library;
  std::size_t place = 0;

  /// "sim", or the driver's name and the device's: "pocl: cpu-haswell".
  [[nodiscard]] std::string label() const;
  [[nodiscard]] std::shared_ptr<Session> open() const { return library->open(place); }
};

struct BrokenDriver {
  Driver driver;
  Fault fault;
};

struct Choice {
  /// In the order in which `doctor` lists them, after the simulator.
  std::vector<Device> devices;
  /// The drivers that might have had a device that was asked for, but could not list theirs.
  std::vector<BrokenDriver> broken;
};

/// The devices for `api` that fit any of `wishes`, each of which is `sim`, `all` (the simulator
/// too), `cpu`, `gpu`, `accelerator`, an index as `doctor` lists it, or part of a name in any case.
/// Throws InputError, which lists the devices, for a wish that fits none while no driver is broken.
[[nodiscard]] Choice choose(const std::vector<std::string> &wishes, launch::Api api,
                            const WorkerOptions &options);

} // namespace lockstep::device

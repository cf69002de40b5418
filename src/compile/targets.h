#pragma once

#include "device/choose.h"

#include <set>

namespace lockstep::compile {

/// CLCC's way to pick OpenCL devices: those that meet every condition given.
struct Filter {
  /// Parts of names, in any case.
  std::string platform;
  std::string device;
  std::optional<device::DeviceType> type;
  /// Among the platforms that have a device, and among the devices of one.
  std::optional<std::size_t> platformIndex;
  std::optional<std::size_t> deviceIndex;
  /// An OpenCL library to open in place of the machine's drivers.
  std::string library;

  friend bool operator==(const Filter &, const Filter &) = default;
};

struct Selection {
  /// As for `device::choose`, or `nvrtc`. With none, every real device that has a compiler, or
  /// failing that the simulator.
  std::vector<std::string> wishes;
  Filter filter;
  /// The simulator is then of no use where nothing else is found.
  bool savesBinaries = false;
};

struct Targets {
  /// Of several devices of one model on one driver, only the first.
  std::vector<device::Device> openCl;
  std::vector<device::Device> cuda;
  std::vector<device::BrokenDriver> broken;

  [[nodiscard]] const std::vector<device::Device> &of(launch::Api api) const {
    return api == launch::Api::Cuda ? cuda : openCl;
  }
};

/// Throws InputError for a wish or a filter that fits no device of any of `apis`.
[[nodiscard]] Targets findTargets(const Selection &selection, const std::set<launch::Api> &apis,
                                  const device::WorkerOptions &options);

} // namespace lockstep::compile

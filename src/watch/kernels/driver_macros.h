#pragma once

#include "device/session.h"
#include "watch/directives.h"
#include "watch/launches.h"

#include <set>

namespace lockstep::watch {

/// Finds out which macros a driver's compiler predefines, by having it build a few empty kernels.
class DriverMacros {
public:
  explicit DriverMacros(double seconds) : seconds_(seconds) {}

  /// The options with which the simulator takes the same branches of the preprocessor as the
  /// build's device did. `options` are those that it has so far. Throws InputError if none do.
  [[nodiscard]] std::vector<std::string> optionsFor(const Build &build,
                                                    const std::vector<Directive> &directives,
                                                    std::vector<std::string> options,
                                                    device::Session &simulator);

private:
  [[nodiscard]] device::Session &sessionOf(const Build &build);

  double seconds_;
  std::map<std::string, std::shared_ptr<device::Session>> sessions_;
  /// By device and options, and then by macro: the options that it needs.
  std::map<std::string, std::map<std::string, std::string>> known_;
};

} // namespace lockstep::watch

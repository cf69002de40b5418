#pragma once

#include "device/session.h"
#include "verify/result.h"

#include <gmock/gmock.h>

#include <deque>
#include <string>
#include <vector>

namespace lockstep::simulate {

[[nodiscard]] device::Build buildOnSimulator(const launch::Source &source);

/// The kernel `k` of some source on the simulator as a device, with a job that a test may change.
class DeviceTrial {
public:
  DeviceTrial(const launch::Source &source, std::uint64_t block, std::uint64_t groups);

  /// Each adds an argument. A buffer starts with these elements at every run.
  launch::Argument &buffer(const std::vector<int> &elements);
  launch::Argument &value(int number);
  void clearArguments();

  /// Runs, and names the kinds of the defects in their order, or the causes of the doubts.
  std::string findings();
  [[nodiscard]] const std::vector<int> &output(std::size_t buffer = 0) const {
    return outputs_.at(buffer);
  }

  launch::Job job = {.kernel = "k"};
  /// Of the last run.
  std::string report;
  verify::KernelResult result;

private:
  std::shared_ptr<device::Program> program_;
  std::deque<std::vector<int>> inputs_;
  std::deque<std::vector<int>> outputs_;
};

/// The body may use `int *out`, which starts as zeros, and `int *in`, which counts up, each with an
/// element for each thread; the shared `int s[64]`; the local id `t` and the global id `g`.
DeviceTrial openClDevice(const std::string &body, std::uint64_t block = 4,
                         std::uint64_t groups = 1);
DeviceTrial cudaDevice(const std::string &body, std::uint64_t block = 4, std::uint64_t groups = 1);

} // namespace lockstep::simulate

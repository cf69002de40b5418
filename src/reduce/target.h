#pragma once

#include "device/choose.h"
#include "launch/test_file.h"
#include "reduce/symptom.h"
#include "support/private_folder.h"

namespace lockstep::reduce {

/// What became of one test on a driver.
struct Observation {
  /// Absent if it passed, or if the device could not take it.
  std::optional<Symptom> symptom;
  run::TestResult result;
  /// The compiler's log for a build that failed, or else what the driver printed as it did.
  std::string output;
  std::vector<device::KernelInfo> kernels;

  [[nodiscard]] bool hasRun() const {
    return symptom || result.outcome == run::Outcome::Passed || result.outcome == run::Outcome::Ran;
  }
};

/// A device whose compiler is under test, in a worker of its own that starts when it is needed.
class Target {
public:
  Target(device::Device device, device::Seconds timeout);

  /// One for each test, whose source must be valid. Throws InputError if the device cannot be
  /// opened.
  [[nodiscard]] std::vector<Observation> test(const launch::TestFile &file);
  /// Of a file with one test.
  [[nodiscard]] Observation observe(const launch::TestFile &file) { return test(file).at(0); }
  /// The same device in a new process, with that many times the time.
  [[nodiscard]] Target afresh(double patience = 1) const { return {device_, patience * timeout_}; }
  [[nodiscard]] const device::Device &device() const { return device_; }

private:
  device::Device device_;
  device::Seconds timeout_;
  std::shared_ptr<device::Session> session_;
  unsigned builds_ = 0;
};

/// Those that fit a wish, but for the simulator. Throws InputError.
[[nodiscard]] std::vector<device::Device> realDevices(const std::string &wish, launch::Api api);

/// The build option that turns a driver's optimiser off.
[[nodiscard]] std::string noOptimisation(launch::Api api);
[[nodiscard]] launch::TestFile withOptions(launch::TestFile file,
                                           const std::vector<std::string> &options);

/// Keeps the drivers that this process starts from now on out of the user's caches, which thousands
/// of kernels would fill, and from leaving core dumps. No other thread may be running yet.
class DriverSettings {
public:
  DriverSettings();

private:
  PrivateFolder cache_;
};

} // namespace lockstep::reduce

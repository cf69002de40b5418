#pragma once

#include "device/worker.h"
#include "doctor/report.h"
#include "launch/test_file.h"

#include <filesystem>

namespace lockstep::doctor {

struct Options {
  /// For each driver, and again for each of at most two trials of drivers together.
  device::Seconds timeout{30};
  bool examinesOpenCl = true;
  bool examinesCuda = true;
  bool usesCache = true;
  /// The user's launch files, which each device of their language must pass.
  std::vector<launch::TestFile> selfTests;
  /// Empty for the usual one.
  std::filesystem::path worker;

  /// For a worker whose time starts now.
  [[nodiscard]] device::WorkerOptions forWorker() const;
};

/// Tries every driver of this machine, each in a process of its own.
/// Throws device::Failure if no worker can be started.
[[nodiscard]] Report examine(const Options &options);

} // namespace lockstep::doctor

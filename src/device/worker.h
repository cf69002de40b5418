#pragma once

#include "device/session.h"

#include <chrono>
#include <filesystem>
#include <optional>

namespace lockstep::device {

using Seconds = std::chrono::duration<double>;
using Deadline = std::chrono::steady_clock::time_point;

struct WorkerOptions {
  /// For each request.
  Seconds timeout{60};
  /// A shorter time for loading drivers and listing devices.
  std::optional<Seconds> loadTimeout;
  /// Takes the place of `timeout` for all that comes before the first build.
  std::optional<Seconds> startTimeout;
  /// For all requests together.
  std::optional<Deadline> deadline;
  /// Whether the worker reports each API call, so that a crash or a hang names it.
  bool tracesCalls = true;
  /// Empty for the one that stands beside this code's own program or library.
  std::filesystem::path program;
};

/// Loads drivers in a new worker process, and gives their devices in turn. Requests go one at a
/// time. After a crash or a hang the next one starts a new process, which builds again what it
/// needs. The process ends with the last object that came from it.
[[nodiscard]] std::shared_ptr<Library> loadInWorker(std::vector<Driver> drivers,
                                                    WorkerOptions options);

} // namespace lockstep::device

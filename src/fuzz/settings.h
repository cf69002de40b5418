#pragma once

#include "device/choose.h"
#include "generate/features.h"
#include "support/shard.h"

#include <filesystem>
#include <functional>

namespace lockstep::fuzz {

/// Which kernels to make.
struct Seeds {
  std::uint64_t first = 1;
  /// Of all shards together. Absent for no end.
  std::optional<std::uint64_t> count;
  Shard shard;
  generate::Wishes wishes;
};

struct Progress {
  /// Of this run, from 0 to 1.
  double share = 0;
  std::uint64_t tests = 0;
  std::size_t findings = 0;
};

struct Settings {
  Seeds seeds;
  std::optional<device::Seconds> time;
  std::filesystem::path folder;
  std::size_t jobs = 1;
  /// For each build and each launch.
  device::Seconds timeout{10};
  /// For each finding. Zero to reduce none.
  device::Seconds reductionTime{180};

  // Each is called by one thread at a time, but for the first.
  std::function<bool()> isInterrupted;
  std::function<void(const Progress &)> showProgress;
  std::function<void(const std::string &)> announce;
};

} // namespace lockstep::fuzz

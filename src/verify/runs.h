#pragma once

#include "simulate/simulator.h"

#include <chrono>
#include <map>
#include <optional>
#include <string>

namespace lockstep::verify {

/// The simulated runs of one kernel. They share a budget of steps, past which only short ones are
/// made, and no long one is made twice.
class Runs {
public:
  static constexpr std::uint64_t largestGroup = 1 << 16;

  Runs(const ir::Kernel &source, std::chrono::steady_clock::time_point limit)
      : kernel_(source), deadline_(limit) {}

  [[nodiscard]] simulate::RunResult run(const launch::Launch &input, simulate::RunOptions options);

private:
  const ir::Kernel &kernel_;
  std::chrono::steady_clock::time_point deadline_;
  /// Made on first use, since a proof needs none.
  std::optional<simulate::Simulator> simulator_;
  std::map<std::string, simulate::RunResult> remembered_;
  std::uint64_t steps_ = 0;
};

} // namespace lockstep::verify

#pragma once

#include "fuzz/settings.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace lockstep::fuzz {

/// Hands out the seeds of a run to its threads, and keeps its time.
class Schedule {
public:
  explicit Schedule(const Settings &settings) : settings_(settings), next_(settings.seeds.first) {}

  /// Up to that many that `isDue` accepts. Empty once the run is over.
  [[nodiscard]] std::vector<std::uint64_t> take(std::size_t count,
                                                const std::function<bool(std::uint64_t)> &isDue);
  [[nodiscard]] bool mustStop() const;
  [[nodiscard]] device::Seconds elapsed() const {
    return std::chrono::steady_clock::now() - start_;
  }

  void report(std::uint64_t moreTests, std::size_t findings);
  void announce(const std::string &news);
  /// Runs `work` in a thread for each job. The first to throw stops the others, and that is thrown.
  void inEachJob(const std::function<void()> &work);

private:
  const Settings &settings_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::uint64_t next_;
  std::uint64_t tests_ = 0;
  std::atomic<bool> hasFailed_ = false;
};

} // namespace lockstep::fuzz

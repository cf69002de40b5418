#pragma once

#include "simulate/grid.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace lockstep::simulate {

/// A lock that is held too briefly for sleeping to pay.
class TurnLock {
public:
  void lock() {
    for (unsigned tries = 0;
         isHeld_.test(std::memory_order_relaxed) || isHeld_.test_and_set(std::memory_order_acquire);
         ++tries)
      if (tries > mostSpins)
        std::this_thread::yield();
  }
  void unlock() { isHeld_.clear(std::memory_order_release); }

private:
  static constexpr unsigned mostSpins = 2000;

  std::atomic_flag isHeld_;
};

/// The host's threads that share out the groups of one run.
class Team {
public:
  /// The groups [next, end).
  struct Share {
    GroupIndex next = 0;
    GroupIndex end = 0;
  };

  Team(unsigned threads, const Grid &grid)
      : size_(std::min(threads, grid.groupCount())), groups_(grid.groupCount()),
        shareSize_(std::max(
            std::min(groups_ / (sharesEach * size_), lanesInShare / grid.groupSize()), 1U)),
        busy_(size_) {}

  [[nodiscard]] unsigned size() const { return size_; }

  /// Empty once all groups have been taken. Neighbouring groups go together, since they tend to use
  /// neighbouring memory.
  [[nodiscard]] Share take() {
    const std::uint64_t first = taken_.fetch_add(shareSize_, std::memory_order_relaxed);
    return {static_cast<GroupIndex>(std::min<std::uint64_t>(first, groups_)),
            static_cast<GroupIndex>(std::min<std::uint64_t>(first + shareSize_, groups_))};
  }

  /// For a thread whose groups all poll in vain: says after a pause whether another is still at
  /// work.
  [[nodiscard]] bool waitForOthers() {
    if (size_ == 1)
      return false;
    --busy_;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    return busy_++ != 0;
  }

  void leave(bool isUneventful) {
    --busy_;
    if (!isUneventful)
      hasGivenUp_.store(true, std::memory_order_relaxed);
  }
  /// Some thread has seen something, so the work of the others is of no use.
  [[nodiscard]] bool hasGivenUp() const { return hasGivenUp_.load(std::memory_order_relaxed); }

private:
  static constexpr GroupIndex sharesEach = 16;
  static constexpr Lane lanesInShare = 1U << 14;

  unsigned size_;
  GroupIndex groups_;
  GroupIndex shareSize_;
  std::atomic<std::uint64_t> taken_ = 0;
  std::atomic<unsigned> busy_;
  std::atomic<bool> hasGivenUp_ = false;
};

} // namespace lockstep::simulate

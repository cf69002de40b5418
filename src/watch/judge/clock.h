#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace lockstep::watch {

/// Counts the commands of a process in the order in which they were enqueued.
using Serial = std::uint64_t;

/// Commands of which each waits for the one before: a queue that is in order, or a part of another.
struct Chain {
  Serial last = 0;
  /// The host has seen that all up to here are complete.
  Serial done = 0;
  /// It is a user event.
  bool isGate = false;
};

/// A set of commands that holds all their predecessors. Those that are done may be left out.
class Clock {
public:
  void add(const std::shared_ptr<Chain> &chain, Serial serial);
  void join(const Clock &other);
  [[nodiscard]] bool has(const Chain &chain, Serial serial) const;
  /// It holds a user event that is not yet complete.
  [[nodiscard]] bool isGated() const;
  /// Takes all its commands to be done. `opensGates` is false where that is only a surmise.
  void complete(bool opensGates = true) const;

private:
  struct Tick {
    std::shared_ptr<Chain> chain;
    Serial serial = 0;
  };

  void prune();

  std::vector<Tick> ticks_;
};

} // namespace lockstep::watch

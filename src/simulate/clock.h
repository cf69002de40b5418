#pragma once

#include "simulate/grid.h"

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace lockstep::simulate {

/// A group's time, which advances whenever some of its threads synchronise.
using Tick = std::uint32_t;

/// A vector clock: for each thread, the tick before which its accesses are known to have happened.
/// Copies share their storage.
class Clock {
public:
  Clock() = default;
  Clock(GroupIndex group, std::vector<Tick> byLane);

  [[nodiscard]] bool empty() const { return groups_ == nullptr; }
  [[nodiscard]] bool isCopyOf(const Clock &other) const { return groups_ == other.groups_; }
  [[nodiscard]] Tick of(Thread thread) const;
  /// The latest tick of any thread of the group.
  [[nodiscard]] Tick latest(GroupIndex group) const;
  /// Gives the work that it took.
  std::uint64_t join(const Clock &other);
  /// The work of handling one group's ticks, in simple steps.
  [[nodiscard]] static constexpr std::uint64_t effortFor(std::size_t lanes) {
    return 32 + lanes / 2;
  }

private:
  using Ticks = std::shared_ptr<const std::vector<Tick>>;
  using Groups = std::map<GroupIndex, Ticks>;

  [[nodiscard]] const std::vector<Tick> *find(GroupIndex group) const;

  std::shared_ptr<const Groups> groups_;
};

} // namespace lockstep::simulate

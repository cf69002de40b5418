#pragma once

#include "launch/launch.h"
#include "simulate/registers.h"

#include <cstdint>
#include <vector>

namespace lockstep::simulate {

/// A group's place in the order in which a run starts them.
using GroupIndex = std::uint32_t;

struct Thread {
  GroupIndex group = 0;
  Lane lane = 0;

  friend bool operator==(const Thread &, const Thread &) = default;
};

/// Numbers the threads that a run covers.
class Grid {
public:
  /// With no group chosen, the run covers them all.
  Grid(const launch::Launch &launch, const std::vector<launch::Dim3> &chosen);

  /// These two saturate.
  [[nodiscard]] GroupIndex groupCount() const { return groups_; }
  [[nodiscard]] Lane groupSize() const { return lanes_; }
  /// Whether the run covers every group of the launch.
  [[nodiscard]] bool isWhole() const;

  [[nodiscard]] launch::Dim3 groupId(GroupIndex group) const;
  [[nodiscard]] launch::Dim3 localId(Lane lane) const;
  [[nodiscard]] launch::ThreadId id(Thread thread) const {
    return {localId(thread.lane), groupId(thread.group)};
  }

private:
  launch::Dim3 block_;
  launch::Dim3 grid_;
  std::vector<launch::Dim3> distinct_;
  GroupIndex groups_;
  Lane lanes_;
};

} // namespace lockstep::simulate

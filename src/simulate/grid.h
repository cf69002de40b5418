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
  [[nodiscard]] GroupIndex groupCount() const { return groups; }
  [[nodiscard]] Lane groupSize() const { return lanes; }

  [[nodiscard]] launch::Dim3 groupId(GroupIndex group) const;
  [[nodiscard]] launch::Dim3 localId(Lane lane) const;
  [[nodiscard]] launch::ThreadId id(Thread thread) const {
    return {localId(thread.lane), groupId(thread.group)};
  }

private:
  launch::Dim3 block;
  launch::Dim3 grid;
  std::vector<launch::Dim3> distinct;
  GroupIndex groups;
  Lane lanes;
};

} // namespace lockstep::simulate

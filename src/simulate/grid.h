#pragma once

#include "launch/launch.h"
#include "simulate/registers.h"

#include <cstdint>
#include <optional>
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
  Grid(const launch::Launch &launch, const std::vector<launch::Dim3> &chosen,
       std::optional<launch::Dim3> globalSize);

  /// These two saturate. No group has more threads.
  [[nodiscard]] GroupIndex groupCount() const { return groups_; }
  [[nodiscard]] Lane groupSize() const { return lanes_; }
  /// Whether the run covers every group of the launch.
  [[nodiscard]] bool isWhole() const;

  [[nodiscard]] launch::Dim3 groupId(GroupIndex group) const;
  /// In threads.
  [[nodiscard]] launch::Dim3 globalSize() const { return global_; }
  /// The launch's block, or less for the last group along a dimension.
  [[nodiscard]] launch::Dim3 blockOf(GroupIndex group) const;
  [[nodiscard]] Lane sizeOf(GroupIndex group) const;
  [[nodiscard]] launch::Dim3 localId(Thread thread) const;
  [[nodiscard]] launch::ThreadId id(Thread thread) const {
    return {localId(thread), groupId(thread.group)};
  }

private:
  launch::Dim3 block_;
  launch::Dim3 grid_;
  launch::Dim3 global_;
  bool hasPartialGroups_ = false;
  std::vector<launch::Dim3> distinct_;
  GroupIndex groups_;
  Lane lanes_;
};

} // namespace lockstep::simulate

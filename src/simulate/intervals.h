#pragma once

#include "simulate/registers.h"
#include "simulate/sides.h"

#include <array>
#include <cstdint>
#include <vector>

namespace lockstep::simulate {

/// The part of happens-before that needs no clocks: what barriers order for all of a group, and for
/// all of a warp. It never claims an order that `Ordering` does not.
class Intervals {
public:
  using Time = std::uint64_t;

  /// A warp has 2^`warpBits` lanes.
  Intervals(Lane lanes, unsigned warpBits);

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] unsigned warpBits() const { return warpBits_; }
  /// Accesses before this time precede all that the group does from now on.
  [[nodiscard]] Time settled(Side side) const { return sides_[side].settled; }
  /// The same for a warp's own accesses and all that it does.
  [[nodiscard]] Time settledInWarp(Side side, Lane lane) const {
    return sides_[side].warps.empty() ? 0 : sides_[side].warps[lane >> warpBits_];
  }

  void noteAccess(Side side, Lane lane) { sides_[side].hasAccessed[lane] = 1; }
  void noteAccesses(Side side, const Lanes &lanes);
  void barrier(const Lanes &lanes, ir::Spaces spaces);
  /// A barrier for some of the group's threads.
  void synchronise(const Lanes &lanes, ir::Spaces spaces);

private:
  struct State {
    Time settled = 0;
    std::vector<Time> warps;
    /// By lane: since its last barrier. Such a thread that misses one leaves the rest unsettled.
    std::vector<std::uint8_t> hasAccessed;
  };

  Lane size_;
  unsigned warpBits_;
  Time now_ = 0;
  std::array<State, sideCount> sides_;
};

} // namespace lockstep::simulate

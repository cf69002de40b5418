#pragma once

#include "ir/kernel.h"
#include "simulate/clock.h"

#include <array>
#include <map>
#include <vector>

namespace lockstep::simulate {

/// Local memory, images and the rest of global memory are ordered apart. These index such triples.
enum Side : std::uint8_t { LocalSide, GlobalSide, ImageSide };
inline constexpr std::size_t sideCount = 3;

[[nodiscard]] inline Side sideOf(const ir::Object &object) {
  if (object.origin == ir::Object::Origin::Image)
    return ImageSide;
  return object.space == ir::Space::Local ? LocalSide : GlobalSide;
}

using View = std::array<Clock, sideCount>;

/// What the atomic writes to one cell have released.
struct Mailbox {
  View toDevice;
  std::map<GroupIndex, View> toGroup;
};

/// Happens-before, as the threads of one group see it. Barriers, which are most of it, need one
/// tick a thread; clocks come into being only with a warp sync or a hand-off.
class Ordering {
public:
  Ordering(GroupIndex index, Lane lanes, std::uint32_t lockStepWidth);

  [[nodiscard]] Tick now() const { return tick_; }
  /// Changes at each barrier that orders the side.
  [[nodiscard]] Tick interval(Side side) const { return intervals_[side]; }

  /// Whether a barrier has put an access before all that the group does from now on.
  [[nodiscard]] bool isSettled(Side side, Thread thread, Tick when) const {
    return thread.group == group_ && when < settled_[side][thread.lane];
  }
  /// Whether an access happens before what `lane` does now.
  [[nodiscard]] bool precedes(Side side, Thread thread, Tick when, Lane lane) const;
  /// Whether `lane` knows that some thread of another group has got past a tick.
  [[nodiscard]] bool hasSeen(Side side, GroupIndex other, Tick when, Lane lane) const;

  /// Separates one instruction's accesses from the next's, which only lock-step needs.
  void startInstruction() { tick_ += width_ > 1 ? 1 : 0; }
  void barrier(const Lanes &lanes, ir::Spaces spaces);
  void syncWarp(const Lanes &lanes);
  void fence(Lane lane, const ir::Instruction &instruction);
  /// The reading and the writing half of an atomic access.
  void acquire(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox);
  void release(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox);

private:
  struct Views {
    View known;
    /// As of the thread's last release fence of each scope; its atomic writes pass these on.
    View fencedForGroup;
    View fencedForDevice;
    /// Found by its relaxed atomic loads, and known after its next acquire fence of that scope.
    View foundInGroup;
    View foundOnDevice;
  };

  Views &viewsOf(Lane lane);
  [[nodiscard]] Lanes withLockStepMates(const Lanes &lanes) const;
  /// All that happens before the lanes' present.
  [[nodiscard]] View past(const Lanes &lanes, ir::Spaces spaces);
  void learn(Lane lane, const View &view, ir::Spaces spaces);
  void pool(const Lanes &lanes, ir::Spaces spaces, View Views::*member);

  GroupIndex group_;
  Lane size_;
  Lane width_;
  Tick tick_ = 0;
  std::array<Tick, sideCount> intervals_ = {};
  /// By lane, the tick of the last barrier that the thread took part in.
  std::array<std::vector<Tick>, sideCount> settled_;
  std::vector<Views> views_;
};

} // namespace lockstep::simulate

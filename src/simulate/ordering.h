#pragma once

#include "ir/kernel.h"
#include "simulate/clock.h"
#include "simulate/intervals.h"

#include <array>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace lockstep::simulate {

using View = std::array<Clock, sideCount>;

/// The threads that a scope takes in. These index such triples.
enum Level : std::uint8_t { WarpLevel, GroupLevel, DeviceLevel };
inline constexpr std::size_t levelCount = 3;

/// What a thread has learnt by synchronising, or what several pass on.
struct Knowledge {
  View known;
  /// As of the last release fence of each scope; atomic writes pass these on.
  std::array<View, levelCount> fenced;
  /// Found by relaxed atomic reads, and known after the next acquire fence of that scope.
  std::array<View, levelCount> found;

  void join(const Knowledge &other);
};

/// What the atomic writes to one cell have released, by the group and the warp that may acquire it.
/// `none` stands for any.
using Mailbox = std::map<std::pair<GroupIndex, Lane>, View>;

/// Happens-before, as the threads of one group see it. Barriers, which are most of it, need one
/// tick a thread; clocks come into being only with a warp sync or a hand-off.
class Ordering {
public:
  /// `warpSize` is zero if no fence or atomic has the scope of a warp. Unless `isAsked`, nothing
  /// is kept but `coarse`, and only that may be asked.
  Ordering(GroupIndex index, Lane lanes, std::uint32_t lockStepWidth, Lane warpSize, bool isAsked,
           std::optional<Intervals> coarse);

  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  [[nodiscard]] Intervals &intervals() { return *coarse_; }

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

  /// Whether `lane` is sure to know of other threads' accesses all that `other` does.
  [[nodiscard]] bool knowsAsMuch(Side side, Lane lane, Lane other) const {
    return width_ == 1 &&
           (views_.empty() || views_[lane].known[side].isCopyOf(views_[other].known[side]));
  }
  /// No clock holds an access that the group made at this tick or later.
  [[nodiscard]] Tick untoldFrom() const { return untoldFrom_; }

  /// Separates one instruction's accesses from the next's, which only lock-step needs.
  void startInstruction() { tick_ += width_ > 1 ? 1 : 0; }
  void barrier(const Lanes &lanes, ir::Spaces spaces);
  /// A barrier for some of the group's threads.
  void synchronise(const Lanes &lanes, ir::Spaces spaces = allSpaces);
  /// The two halves of a barrier at which some threads arrive, and others wait.
  [[nodiscard]] Knowledge send(const Lanes &lanes, ir::Spaces spaces = allSpaces);
  void receive(const Lanes &lanes, const Knowledge &sent);
  void fence(const Lanes &lanes, const ir::Instruction &instruction);
  /// The reading and the writing half of an atomic access. `needsNoFence` makes a relaxed one
  /// acquire.
  void acquire(Lane lane, const ir::Instruction &instruction, const Mailbox &mailbox,
               bool needsNoFence);
  void release(Lane lane, const ir::Instruction &instruction, Mailbox &mailbox);

  /// The work on clocks since the last call, in what simple steps it takes as long as.
  [[nodiscard]] std::uint64_t takeEffort() { return std::exchange(effort_, 0); }

private:
  void join(View &view, const View &other, ir::Spaces spaces = allSpaces);
  Knowledge &knowledgeOf(Lane lane);
  /// The levels that a scope takes in, of those that the kernel tells apart.
  [[nodiscard]] std::span<const Level> levelsWithin(ir::Scope scope) const;
  [[nodiscard]] Mailbox::key_type audience(Lane lane, Level level) const;
  [[nodiscard]] Lanes withLockStepMates(const Lanes &lanes) const;
  /// All that happens before the lanes' present.
  [[nodiscard]] View past(const Lanes &lanes, ir::Spaces spaces);
  void learn(Lane lane, const View &view, ir::Spaces spaces);
  [[nodiscard]] Knowledge pooled(const Lanes &lanes, ir::Spaces spaces);
  void assign(const Lanes &lanes, const Knowledge &knowledge, ir::Spaces spaces);

  GroupIndex group_;
  Lane size_;
  Lane width_;
  Lane warpSize_;
  bool isAsked_;
  std::optional<Intervals> coarse_;
  Tick tick_ = 0;
  Tick untoldFrom_ = 0;
  std::uint64_t effort_ = 0;
  std::array<Tick, sideCount> intervals_ = {};
  /// By lane, the tick of the last barrier that the thread took part in.
  std::array<std::vector<Tick>, sideCount> settled_;
  std::vector<Knowledge> views_;
};

} // namespace lockstep::simulate

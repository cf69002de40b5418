#pragma once

#include "simulate/ordering.h"

#include <cstdint>
#include <vector>

namespace lockstep::simulate {

/// When each asynchronous copy of a run was seen to be complete, and by whom. A thread's copy
/// completes at its own wait, or for whoever waits for a phase of a barrier that tracks it.
class Copies {
public:
  /// Numbers a copy. `track` is from `newTrack`, and none for a copy by a whole group.
  [[nodiscard]] std::uint32_t start(std::uint32_t track = ir::none);
  void finish(std::uint32_t copy, Tick when) { copies_[copy].end = when; }
  /// The tick of the copy's own wait; none before that.
  [[nodiscard]] Tick endOf(std::uint32_t copy) const { return copies_[copy].end; }
  /// Whether nobody has waited for the copy in any way.
  [[nodiscard]] bool isPending(std::uint32_t copy) const;
  /// Whether a copy by `owner` is complete before what `thread` does now.
  [[nodiscard]] bool precedes(std::uint32_t copy, Thread owner, const Ordering &ordering, Side side,
                              Thread thread) const;

  [[nodiscard]] std::uint32_t newTrack();
  [[nodiscard]] std::uint32_t startPhase(Lane lanes);
  /// Hands a thread's copies so far to a phase, and gives the track for its later ones.
  [[nodiscard]] std::uint32_t handOver(std::uint32_t track, std::uint32_t phase);
  /// Notes that a lane finds a phase to be over. False if it had done so before.
  bool notice(std::uint32_t phase, Lane lane, Tick when);

private:
  struct Copy {
    Tick end = ir::none;
    std::uint32_t track = ir::none;
  };
  /// A link in the list of phases to which one thread has handed its copies. The last has none.
  struct Track {
    std::uint32_t phase = ir::none;
    std::uint32_t next = ir::none;
  };

  /// Whether the predicate holds for the ticks of some phase that tracks the copy.
  template <class Predicate>
  [[nodiscard]] bool anyPhase(std::uint32_t copy, Predicate holds) const;

  std::vector<Copy> copies_;
  std::vector<Track> tracks_;
  /// By phase and lane: when the lane found it to be over, or none.
  std::vector<std::vector<Tick>> noticed_;
};

} // namespace lockstep::simulate

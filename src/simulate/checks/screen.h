#pragma once

#include "simulate/flow.h"
#include "simulate/grid.h"
#include "simulate/intervals.h"
#include "simulate/mapping.h"
#include "simulate/simulator.h"

#include <atomic>
#include <cstdint>

namespace lockstep::simulate {

/// Shows cheaply that the accesses to one copy of an object do not race, where barriers alone order
/// them. It keeps one word for each cell, which sums up all the accesses so far, so it misses no
/// race in whatever order the host's threads come. What it does not admit need not be a race.
class Screen {
public:
  /// Two threads' uses conflict if together they have both bits.
  enum Use : std::uint8_t { Reads = 1, Atomic = 2, Exclusive = 3 };

  /// A cell has 2^`cellBits` bytes.
  Screen(Side side, std::int64_t bytes, unsigned cellBits, bool isDense)
      : side_(side), cellBits_(cellBits),
        cells_((static_cast<std::uint64_t>(bytes >> cellBits) + 1) * sizeof(Bits), isDense) {}

  [[nodiscard]] Side side() const { return side_; }
  [[nodiscard]] unsigned costOfByte() const { return sizeof(Bits) >> cellBits_; }
  /// Several of the host's threads will use it.
  void share() { isShared_ = true; }
  /// All the accesses so far precede all later ones.
  void clear() { cells_.clear(); }

  /// The accesses of one step.
  class Visit;

private:
  Side side_;
  unsigned cellBits_;
  bool isShared_ = false;
  Mapping cells_;
};

/// How an instruction uses a cell, as the threads of its own group and those of others see that.
struct ScreenedUse {
  Screen::Use inGroup = Screen::Exclusive;
  Screen::Use inGrid = Screen::Exclusive;
  /// An asynchronous copy, which no barrier is known to complete.
  bool lingers = false;
};

[[nodiscard]] inline ScreenedUse screenedUse(const ir::Instruction &instruction,
                                             Party::Action action) {
  using enum Party::Action;
  if (action == Atomic || isAtomic(instruction)) {
    const bool spansGrid = reachesAll(instruction.scope);
    return {spansGrid || instruction.scope == ir::Scope::Group ? Screen::Atomic : Screen::Exclusive,
            spansGrid ? Screen::Atomic : Screen::Exclusive};
  }
  const Screen::Use use = action == Read || action == AsyncRead ? Screen::Reads : Screen::Exclusive;
  return {use, use, action == AsyncRead || action == AsyncWrite};
}

class Screen::Visit {
public:
  /// The lanes of a group that is screened have no more bits.
  static constexpr unsigned laneBits = 10;

  Visit(Screen &screen, const Intervals &intervals, ScreenedUse use, GroupIndex group,
        GroupIndex groups)
      : intervals_(intervals), cells_(screen.cells_.as<Bits>()), side_(screen.side_),
        cellBits_(screen.cellBits_), isShared_(screen.isShared_), use_(use),
        groupShift_(63 - static_cast<unsigned>(std::bit_width(groups))),
        never_(lowMask(groupShift_ - timeShift)), owner_((Bits{group} + 1) << groupShift_),
        stamp_(owner_ | (use.lingers ? never_ : std::min(intervals.now(), never_)) << timeShift),
        settled_(std::min(intervals.settled(side_), never_)),
        fresh_(stamp_ | Bits{use.inGrid} | Bits{use.inGroup} << intervalShift |
               Bits{use.inGroup} << recentShift | (use.lingers ? manyWarps : 0)),
        quietInGroup_(use.inGroup == Exclusive
                          ? ~Bits{0}
                          : stamp_ | manyWarps | Bits{use.inGroup} << intervalShift),
        quietInGrid_(use.inGrid == Exclusive ? ~Bits{0} : manyGroups | use.inGrid) {}

  /// Records an access, and says whether it surely races with none before it.
  [[gnu::always_inline]] bool admits(Lane lane, std::int64_t offset, unsigned bytes) const {
    const std::int64_t last = (offset + bytes - 1) >> cellBits_;
    std::int64_t cell = offset >> cellBits_;
    while (admitsAt(lane, cells_[cell]))
      if (cell++ == last) [[likely]]
        return true;
    return false;
  }

private:
  // From the lowest bit: the uses ever made; those since the group's last barrier; those since the
  // warp's; who made them; the time of the latest; and one more than the group's index.
  static constexpr Bits useMask = 3;
  static constexpr unsigned intervalShift = 2;
  static constexpr unsigned recentShift = 4;
  static constexpr Bits manyLanes = 1U << 6;
  static constexpr Bits manyWarps = 1U << 7;
  static constexpr Bits manyGroups = 1U << 8;
  static constexpr unsigned laneShift = 9;
  static constexpr unsigned timeShift = laneShift + laneBits;
  static constexpr Bits conflict = 0;

  [[gnu::always_inline]] bool admitsAt(Lane lane, Bits &place) const {
    const std::atomic_ref cell(place);
    Bits old = cell.load(std::memory_order_relaxed);
    while (old != quietInGrid_ && ((old & ~useMask) != quietInGroup_ || !hasUse(old))) {
      const Bits next = joined(old, lane);
      if (next == conflict) [[unlikely]]
        return false;
      if (!isShared_) {
        cell.store(next, std::memory_order_relaxed);
        break;
      }
      if (next == old || cell.compare_exchange_weak(old, next, std::memory_order_relaxed))
        break;
    }
    return true;
  }

  [[nodiscard]] bool hasUse(Bits cell) const { return (cell & use_.inGrid) == use_.inGrid; }

  [[nodiscard, gnu::always_inline]] Bits joined(Bits old, Lane lane) const {
    const Bits own = Bits{lane} << laneShift;
    const Bits ever = (old & useMask) | use_.inGrid;
    if ((old ^ owner_) >> groupShift_ != 0) {
      // A group's local memory may have served others before.
      if (old == 0 || side_ == LocalSide)
        return fresh_ | own;
      return ever == Exclusive ? conflict : manyGroups | ever;
    }
    const Bits time = old >> timeShift & never_;
    if (time < settled_)
      return fresh_ | own | ever;

    const Bits interval = (old >> intervalShift & useMask) | use_.inGroup;
    const Bits sum =
        stamp_ | (time == never_ ? never_ << timeShift : 0) | ever | interval << intervalShift;
    const auto other = static_cast<Lane>(old >> laneShift & lowMask(laneBits));
    if ((old & manyWarps) != 0 || use_.lingers || (other ^ lane) >> intervals_.warpBits() != 0)
      return interval == Exclusive ? conflict : sum | manyWarps;
    if (time < std::min(intervals_.settledInWarp(side_, lane), never_))
      return sum | own | Bits{use_.inGroup} << recentShift;

    const Bits recent = (old >> recentShift & useMask) | use_.inGroup;
    if ((old & manyLanes) == 0 && other == lane)
      return sum | own | recent << recentShift;
    return recent == Exclusive ? conflict : sum | own | recent << recentShift | manyLanes;
  }

  const Intervals &intervals_;
  Bits *cells_;
  Side side_;
  unsigned cellBits_;
  bool isShared_;
  ScreenedUse use_;
  unsigned groupShift_;
  /// The last time that a word can hold, which nothing settles.
  Bits never_;
  Bits owner_;
  Bits stamp_;
  Bits settled_;
  Bits fresh_;
  /// What a cell holds if one more such use would change nothing.
  Bits quietInGroup_;
  Bits quietInGrid_;
};

} // namespace lockstep::simulate

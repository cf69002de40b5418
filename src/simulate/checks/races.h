#pragma once

#include "simulate/checks/access.h"
#include "simulate/checks/history.h"
#include "simulate/checks/sieve.h"
#include "simulate/copies.h"
#include "simulate/log.h"
#include "simulate/ordering.h"
#include "simulate/region.h"

namespace lockstep::simulate {

/// Compares each access with the earlier ones to the same bytes. Forgetting an access can hide a
/// race but never make one up, so a long search for a witness keeps only a few for each cell. A
/// `DeviceRun` forgets only what can hide none.
class RaceCheck {
public:
  RaceCheck(const ir::Kernel &checked, const RunOptions &options, const Grid &threads,
            Lane subGroupSize, const Copies &started, Log &output);

  /// `before` and `after` are the bytes as the access found and left them.
  void observe(const Access &access, History &history, const Ordering &ordering, Word before,
               Word after);

  /// Once a `DeviceRun` has seen a race on an object, it looks for no other there.
  [[nodiscard]] bool isDoneWith(ir::ObjectId object) const { return done_[object] != 0; }
  /// For a group whose threads have all ended.
  void retire(GroupIndex group, const Ordering &ordering);

  /// Whether a read needs no observing. Most reads of a tile are such.
  [[nodiscard]] static bool isQuiet(const Access &read, History &history,
                                    const Ordering &ordering) {
    const History::Cell &cell = history.cellAt(read.offset);
    return read.action == Party::Action::Read && cell.quietGroup == read.thread.group &&
           cell.quietInterval == ordering.interval(history.side) &&
           withinPage(read.offset) % History::cellBytes + read.bytes <= History::cellBytes;
  }

private:
  using Record = History::Record;

  /// How an earlier access stands to the present one.
  enum class Relation : std::uint8_t {
    Settled, ///< It precedes all that the present group will do.
    Precedes,
    Concurrent,
    Foreign, ///< Concurrent, and of another group.
  };

  /// One access to one cell.
  struct Visit {
    const Access &access;
    History &history;
    const Ordering &ordering;
    std::int64_t cellOffset;
    Record record;
  };

  void read(Visit &visit);
  void write(Visit &visit);
  void observeExactly(Visit &visit);
  /// Compares the access with each record of a list, and drops those that can hide no race. Says
  /// how many stay.
  std::uint32_t sift(History::Link &list, Visit &visit);
  [[nodiscard]] Sieve::Standing standingOf(const Record &record, Relation relation,
                                           const Visit &visit) const;
  /// If a list starts with the same access by two threads at this time: that of another thread.
  [[nodiscard]] const Record *twinOf(History::Link list, const Visit &visit) const;
  [[nodiscard]] bool isObserved(const Record &earlier, const Visit &visit) const;
  [[nodiscard]] Relation relationOf(const Record &earlier, const Visit &visit) const;
  [[nodiscard]] Relation relationOfCopy(const Record &earlier, const Visit &visit) const;
  [[nodiscard]] bool isGroupsCopy(const Record &record) const;
  [[nodiscard]] bool shareAWarp(const Record &a, const Record &b) const;
  /// Shows each record of a list to `inspect`, and drops those not worth keeping.
  template <class Inspect>
  void sweep(History::Link &list, const Visit &visit, Inspect inspect);
  [[nodiscard]] bool areAtomicTogether(const Record &a, const Record &b) const;
  void compare(const Record &earlier, const Visit &visit);
  [[nodiscard]] Party partyOf(const Record &record, const Record &other) const;
  [[nodiscard]] bool isThorough() const { return effort_ < thoroughEffort; }

  /// How many records a run looks at before it starts to economise.
  static constexpr std::uint64_t thoroughEffort = 2'000'000;

  const ir::Kernel &kernel_;
  bool tolerant_;
  bool betweenGroups_;
  bool isExact_;
  bool groupsCommunicate_;
  const Grid &grid_;
  Lane warpSize_;
  const Copies &copies_;
  Log &log_;
  std::uint64_t effort_ = 0;
  Sieve sieve_;
  /// By object.
  std::vector<std::uint8_t> done_;
  /// By group: the tick from which the accesses of one that has ended precede nothing, or none.
  std::vector<Tick> sealedFrom_;
};

} // namespace lockstep::simulate

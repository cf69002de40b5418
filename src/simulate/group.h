#pragma once

#include "simulate/ordering.h"
#include "simulate/registers.h"
#include "simulate/run.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <random>
#include <vector>

namespace lockstep::simulate {

/// Threads that are at one position, and so execute its step together.
struct Bundle {
  Position position = 0;
  Lanes lanes;
};

/// Bundles at distinct positions.
class Bundles {
public:
  /// Joins the bundle that is at the same position, if there is one.
  void add(Bundle bundle);
  [[nodiscard]] Bundle takeEarliest();
  /// One lane of the bundle at that position, by any number.
  [[nodiscard]] Bundle takeOne(Position position, std::uint64_t choice);
  /// Moves the lanes that satisfy a predicate to their next position, in other bundles.
  template <class Predicate>
  void release(Bundles &into, Predicate goesOn) {
    for (Bundle &bundle : bundles_) {
      Lanes going;
      std::erase_if(bundle.lanes, [&](Lane lane) {
        if (!goesOn(bundle.position, lane))
          return false;
        going.push_back(lane);
        return true;
      });
      if (!going.empty())
        into.add({bundle.position + 1, std::move(going)});
    }
    std::erase_if(bundles_, [](const Bundle &bundle) { return bundle.lanes.empty(); });
  }
  [[nodiscard]] bool empty() const { return bundles_.empty(); }
  [[nodiscard]] std::size_t size() const { return bundles_.size(); }
  /// Iteration is in the order of the positions.
  [[nodiscard]] auto begin() const { return bundles_.rbegin(); }
  [[nodiscard]] auto end() const { return bundles_.rend(); }

private:
  /// The earliest is last.
  std::vector<Bundle> bundles_;
};

/// A thread's latest read, or write, of one object.
struct PastAccess {
  /// Absent if there has been none.
  std::optional<Tick> tick;
  std::int64_t offset = 0;
};

/// One of PTX's numbered barriers, while some warps have arrived and others not.
struct NamedBarrier {
  Bits threads = 0;
  Lane warps = 0;
  /// The first to arrive, and where.
  Lane first = 0;
  Position position = 0;
  Lanes waiting;
  Knowledge released;
};

/// One of PTX's mbarriers.
struct PhaseBarrier {
  std::int64_t expected = 0;
  std::int64_t pending = 0;
  /// How many phases are over.
  Bits phase = 0;
  /// Since the barrier was set up, and as of the end of the last phase.
  Knowledge released;
  Knowledge completed;
  /// The phases that wait for copies, each with what `Copies::startPhase` gave.
  std::vector<std::pair<Bits, std::uint32_t>> tracking;
};

/// A thread's own asynchronous copies.
struct CopyQueue {
  /// The batch and the number of each that it has not waited for, the oldest first.
  std::deque<std::pair<std::int64_t, std::uint32_t>> pending;
  /// Stands for the next barrier that the thread hands its copies to.
  std::uint32_t track = ir::none;
};

/// The state of a group that has started.
struct Group {
  Group(Run &owner, GroupIndex number);

  /// For a group whose threads have all ended.
  void retire();

  [[nodiscard]] Thread thread(Lane lane) const { return {index, lane}; }
  /// Whether a made-up value has led the thread to where it is.
  [[nodiscard]] bool isAstray(Lane lane) const { return astray != 0 && rejoinsAt[lane] != 0; }
  /// Whether a finding about an operand would be no witness. Warns of an uninitialised one.
  [[nodiscard]] bool isInvented(const Step &step, Register operand, Lane lane) {
    const Taint taint = registers.taint(operand, lane);
    if (taint != 0)
      run.log.noteUse(taint, thread(lane), step.source);
    return isDoubtful(taint) || isAstray(lane);
  }
  /// The value of an operand that decides how threads synchronise.
  [[nodiscard]] Bits decisive(const Step &step, Register operand, Lane lane) {
    if (isInvented(step, operand, lane))
      run.log.doubtWhatFollows();
    return registers[operand][lane];
  }
  [[nodiscard]] Bundles &waitingFor(Wait wait) { return waiting[std::to_underlying(wait)]; }
  [[nodiscard]] bool noneWaits() const { return std::ranges::all_of(waiting, &Bundles::empty); }
  /// Null unless an annotation asks about the object.
  [[nodiscard]] PastAccess *latestAccess(ir::ObjectId object, bool writes, Lane lane) {
    if (latest_.empty() || latest_[object].empty())
      return nullptr;
    return &latest_[object][lane][writes ? 1 : 0];
  }
  [[nodiscard]] Screen::Visit visitOf(Screen &screen, ScreenedUse use) {
    return {screen, ordering.intervals(), use, index, run.grid.groupCount()};
  }
  /// Ends the run if the memory that this group can reach has grown too large.
  void checkMemoryLimit();

  Run &run;
  GroupIndex index;
  Lane size;
  Workspace workspace;
  Registers &registers;
  Ordering ordering;
  /// By object.
  std::vector<Storage *> storage;

  Bundles runnable;
  /// Polling for a write, and so to run only after all others have had their turn.
  Bundles yielded;
  /// Held back by a shuffled order.
  Bundles parked;
  std::unique_ptr<std::mt19937_64> order;
  /// By `Wait`.
  std::array<Bundles, std::to_underlying(Wait::None)> waiting;
  /// All its live threads wait at a barrier for the whole grid.
  bool awaitsGrid = false;
  std::vector<bool> exited;

  /// By lane: the block at which a branch on a made-up value ceases to matter. Zero, the entry,
  /// means that there is no such branch.
  std::vector<ir::BlockId> rejoinsAt;
  Lane astray = 0;

  /// Counts the values that it has made up.
  std::uint64_t inventions = 0;

  /// By lane: the other thread of the annotation in hand, or none.
  std::vector<Lane> partners;

  /// The pending asynchronous copies of each event.
  std::map<Bits, std::vector<std::uint32_t>> copies;
  Bits lastEvent = 0;
  std::map<Lane, CopyQueue> copyQueues;
  /// By id.
  std::map<Bits, NamedBarrier> namedBarriers;
  /// By address.
  std::map<Bits, PhaseBarrier> phaseBarriers;

  struct Poll {
    std::uint64_t changesSeen = 0;
    std::uint32_t idleIterations = 0;
    std::uint32_t iterations = 0;
  };
  /// By loop.
  std::vector<Poll> polls;
  /// By block and lane; empty for a block that no thread has entered. A `DeviceRun` has none.
  std::vector<std::vector<std::uint32_t>> visits;

private:
  void setPresets();

  /// By object and lane.
  std::vector<std::vector<std::array<PastAccess, 2>>> latest_;
};

} // namespace lockstep::simulate

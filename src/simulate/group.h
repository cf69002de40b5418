#pragma once

#include "simulate/ordering.h"
#include "simulate/registers.h"
#include "simulate/run.h"

#include <algorithm>
#include <map>
#include <memory>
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

/// The state of a group that has started.
struct Group {
  Group(Run &owner, GroupIndex number);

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
  /// Null unless an annotation asks about the object.
  [[nodiscard]] PastAccess *latestAccess(ir::ObjectId object, bool writes, Lane lane) {
    if (latest_.empty() || latest_[object].empty())
      return nullptr;
    return &latest_[object][lane][writes ? 1 : 0];
  }
  /// Ends the run if the memory that this group can reach has grown too large.
  void checkMemoryLimit();

  Run &run;
  GroupIndex index;
  Lane size;
  Registers registers;
  Ordering ordering;
  /// By object.
  std::vector<Storage *> storage;

  Bundles runnable;
  /// Polling for a write, and so to run only after all others have had their turn.
  Bundles yielded;
  /// At a barrier or another collective call.
  Bundles atCollective;
  Bundles atWarpOperation;
  std::vector<bool> exited;

  /// By lane: the block at which a branch on a made-up value ceases to matter. Zero, the entry,
  /// means that there is no such branch.
  std::vector<ir::BlockId> rejoinsAt;
  Lane astray = 0;

  /// By lane: the other thread of the annotation in hand, or none.
  std::vector<Lane> partners;

  /// The pending asynchronous copies of each event.
  std::map<Bits, std::vector<std::uint32_t>> copies;
  Bits lastEvent = 0;

  struct Poll {
    std::uint64_t changesSeen = 0;
    std::uint32_t idleIterations = 0;
    std::uint32_t iterations = 0;
  };
  /// By loop.
  std::vector<Poll> polls;
  /// By block and lane; empty for a block that no thread has entered.
  std::vector<std::vector<std::uint32_t>> visits;

private:
  void setPresets();

  std::vector<std::unique_ptr<Storage>> owned_;
  /// By object and lane.
  std::vector<std::vector<std::array<PastAccess, 2>>> latest_;
};

} // namespace lockstep::simulate

#pragma once

#include "simulate/checks/entries.h"
#include "simulate/checks/history.h"
#include "simulate/checks/races.h"
#include "simulate/checks/screen.h"
#include "simulate/grid.h"
#include "simulate/library/image.h"
#include "simulate/log.h"
#include "simulate/pointers.h"
#include "simulate/program.h"
#include "simulate/region.h"
#include "simulate/team.h"

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

namespace lockstep::simulate {

/// One copy of an object, with what the checks remember of it.
struct Storage {
  Storage(const ir::Kernel &kernel, ir::ObjectId object, const Contents &initial, Bits place)
      : region(kernel, object, initial, place) {}

  /// Makes the atomics of the host's threads take turns.
  [[nodiscard]] std::unique_lock<TurnLock> lockForAtomics() {
    return isShared ? std::unique_lock(atomics) : std::unique_lock<TurnLock>();
  }

  Region region;
  /// It has at most one of these two, and neither where there can be no race or none is looked for.
  std::optional<History> history;
  std::optional<Screen> screen;
  /// By byte offset.
  std::map<std::int64_t, Mailbox> mailboxes;
  std::vector<EntryCheck> entryChecks;
  /// Several of the host's threads use it.
  bool isShared = false;
  TurnLock atomics;
};

/// What a group has of its own. One that has ended leaves it to the next of the same shape.
struct Workspace {
  launch::Dim3 block;
  Registers registers;
  /// By object; null for those that are global.
  std::vector<std::unique_ptr<Storage>> storage;
};

/// How to make one pass of a `DeviceRun`.
struct Plan {
  unsigned threads = 1;
  /// The objects that get a history and not a screen.
  std::set<ir::ObjectId> watched;
  /// A byte of each of some objects: whoever last puts an uninitialised value there is noted.
  std::map<ir::ObjectId, std::int64_t> traced;

  friend bool operator==(const Plan &, const Plan &) = default;
};

/// What the groups of one launch share, as far as one of the host's threads runs them.
struct Run {
  Run(Program &translated, const launch::Launch &input, RunOptions chosen, Plan planned = {});
  /// For another of the host's threads. `first` must outlive it.
  Run(Program &translated, const launch::Launch &input, const Run &first);
  Run(const Run &) = delete;
  Run &operator=(const Run &) = delete;

  [[nodiscard]] std::unique_ptr<Storage> newStorage(ir::ObjectId object, GroupIndex group) const;
  /// Makes another group's local or private storage as good as new, or replaces it.
  void renew(std::unique_ptr<Storage> &storage, ir::ObjectId object, GroupIndex group) const;
  /// A number for `leftoverAt`, which does not depend on which other groups are run.
  [[nodiscard]] Bits placeOf(GroupIndex group) const;
  /// The value of a preset op other than LocalId.
  [[nodiscard]] Bits preset(const ir::Instruction &instruction, GroupIndex group) const;

  [[nodiscard]] bool isWatching(const Storage &storage, ir::ObjectId object) const {
    return storage.history && !races.isDoneWith(object);
  }
  [[nodiscard]] bool followsHandOffs() const { return tracksOrder && program.flow.handsOff(); }
  /// Ends the pass, since the object's screen has not admitted an access.
  void suspect(ir::ObjectId object);

  Program &program;
  const ir::Kernel &kernel;
  RunOptions options;
  Plan plan;
  launch::Dim3 gridSize;
  launch::Dim3 globalOffset;
  unsigned dimensions;
  /// In CUDA, a warp.
  Lane subGroupSize;
  std::vector<Bits> parameters;
  Grid grid;
  Pointers pointers;
  Log log;
  Copies copies;
  RaceCheck races;
  /// By object; those that the options describe.
  std::vector<std::optional<Image>> images;
  std::vector<Contents> contents;
  /// A `DeviceRun` of the whole grid: objects are flat where they can be, and screened.
  bool isFlat;
  /// Something asks about happens-before, so that clocks are needed.
  bool tracksOrder = true;
  /// Some global object has a history, which outlives each group.
  bool watchesGlobals = false;
  /// By object; null for those that are local or private.
  std::vector<std::shared_ptr<Storage>> globals;
  std::shared_ptr<Team> team;
  std::vector<Workspace> spares;
  /// Counts the writes that changed local or global memory. A thread that polls waits for one.
  std::uint64_t changes = 0;
  /// Counts the iterations of loops that may end with no such write.
  std::uint64_t progress = 0;
  std::set<ir::ObjectId> suspects;
  /// For the objects in `Plan::traced`.
  std::map<ir::ObjectId, Party> lastWriters;

private:
  Run(Program &translated, const launch::Launch &input, RunOptions chosen, Plan planned,
      const Run *first);

  void describeContents(const launch::Launch &input);
  [[nodiscard]] bool fitsFlat(ir::ObjectId object) const;
  [[nodiscard]] bool mayRace(ir::ObjectId object) const;
  [[nodiscard]] bool needsHistory(ir::ObjectId object) const;
  [[nodiscard]] bool needsOneThread() const;
  void setUpGlobals();
};

} // namespace lockstep::simulate

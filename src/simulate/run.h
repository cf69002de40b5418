#pragma once

#include "simulate/checks/entries.h"
#include "simulate/checks/history.h"
#include "simulate/checks/races.h"
#include "simulate/grid.h"
#include "simulate/library/image.h"
#include "simulate/log.h"
#include "simulate/pointers.h"
#include "simulate/program.h"
#include "simulate/region.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace lockstep::simulate {

/// One copy of an object, with what the checks remember of it.
struct Storage {
  Region region;
  /// Absent where there can be no race, or none is looked for.
  std::optional<History> history;
  /// By byte offset.
  std::map<std::int64_t, Mailbox> mailboxes;
  std::vector<EntryCheck> entryChecks;
};

/// What the groups of one launch share.
struct Run {
  Run(Program &translated, const launch::Launch &input, RunOptions chosen);
  Run(const Run &) = delete;
  Run &operator=(const Run &) = delete;

  [[nodiscard]] std::unique_ptr<Storage> newStorage(ir::ObjectId object, GroupIndex group) const;
  /// A number for `leftoverAt`, which does not depend on which other groups are run.
  [[nodiscard]] Bits placeOf(GroupIndex group) const;
  /// The value of a preset op other than LocalId.
  [[nodiscard]] Bits preset(const ir::Instruction &instruction, GroupIndex group) const;

  Program &program;
  const ir::Kernel &kernel;
  RunOptions options;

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
  /// By object; null for those that are local or private.
  std::vector<std::unique_ptr<Storage>> globals;
  /// Counts the writes that changed local or global memory. A thread that polls waits for one.
  std::uint64_t changes = 0;
};

} // namespace lockstep::simulate

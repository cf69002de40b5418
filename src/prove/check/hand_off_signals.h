#pragma once

#include "prove/check/hand_off_paths.h"
#include "prove/check/inquiry.h"

namespace lockstep::prove {

/// A cell that starts at zero, and that only one atomic instruction, in no loop, moves from there.
struct Signal {
  enum class Kind : std::uint8_t {
    Flag,           ///< Only one thread sets each cell.
    CountOfGroups,  ///< Only a group's leader adds 1, to the grid's one cell.
    CountOfThreads, ///< A thread adds 1, to a cell that is the same for all that share the object.
  };
  Kind kind = Kind::Flag;
  const Access *setter = nullptr;
  /// The atomics that read the object.
  std::vector<const Access *> readers;
  /// Empty if its start needs none.
  std::string assumption;
};

[[nodiscard]] std::vector<Signal> findSignals(Inquiry &inquiry);

/// How a signal orders `a` by the first thread and `b` by the second, either way round.
[[nodiscard]] Bridge bridgeOver(const Signal &signal, HandOffPaths &paths, const Access &a,
                                const Access &b, Substitution &second);

} // namespace lockstep::prove

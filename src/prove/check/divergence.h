#pragma once

#include "prove/check/inquiry.h"

#include <map>
#include <vector>

namespace lockstep::prove {

/// One way for a thread not to come to an instruction in the iterations that the counters name.
struct Absence {
  Term condition;
  /// How many of the loops around the instruction the thread is in, in those iterations.
  std::size_t depth = 0;
  /// Set if it has left the next loop already.
  const LoopModel *left = nullptr;
};

/// By site: the ways in which a thread may miss a synchronisation, having exited.
using ExitedThreads = std::map<ir::ValueId, std::vector<Absence>>;

/// Checks that threads agree on every barrier, warp operation and collective call. The other checks
/// rest on that, so it is needed even where divergence is not asked for.
[[nodiscard]] ExitedThreads checkDivergence(Inquiry &inquiry);

/// Whether it is proved that no thread which a warp operation's mask names stays away from it.
[[nodiscard]] bool isAttendedByAll(Problem &problem, const Event &event);

} // namespace lockstep::prove

#pragma once

#include "watch/judge/memory.h"

namespace lockstep::watch {

/// What a call that reads, writes, copies, fills or maps does to each memory object. Of one that
/// has failed the areas are not known, and are the whole objects.
[[nodiscard]] std::vector<Usage> usagesOfTransfer(const Call &call, const Outcome &outcome,
                                                  const Objects &objects);

} // namespace lockstep::watch

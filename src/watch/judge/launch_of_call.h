#pragma once

#include "watch/judge/kernels.h"

namespace lockstep::watch {

/// The launch that a call makes with the kernel's present arguments. If it has failed, the sizes
/// are all 1.
[[nodiscard]] Launch launchOf(const Call &call, const Outcome &outcome, const Kernel &kernel);
/// Those of that launch, which are quicker to find.
[[nodiscard]] LaunchLog::Hashes hashesOf(const Outcome &outcome, const Kernel &kernel);

} // namespace lockstep::watch

#pragma once

#include "watch/launches.h"

namespace lockstep::watch {

/// One source that means what these do when they are compiled apart and linked, if there is one.
[[nodiscard]] Build link(std::vector<const Build *> units);

} // namespace lockstep::watch

#pragma once

#include "device/session.h"

namespace lockstep::worker {

/// What this process has loaded and looked up, so that a cached answer can be dropped when any of
/// that changes.
[[nodiscard]] device::Footprint footprint();

} // namespace lockstep::worker

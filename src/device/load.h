#pragma once

#include "device/session.h"

namespace lockstep::device {

/// Loads a real driver into this process, which it may then crash or hang. `trace` may be empty.
[[nodiscard]] std::shared_ptr<Library> loadInProcess(const Driver &driver, const Trace &trace);

} // namespace lockstep::device

#pragma once

#include "device/worker.h"

namespace lockstep::device {

/// Opens one device in up to `count` workers, so that as many launches run at once and a crash
/// costs only the one that caused it. The first starts now, and the rest when threads need them.
[[nodiscard]] std::shared_ptr<Session> openInWorkers(const Driver &driver, std::size_t place,
                                                     const WorkerOptions &options,
                                                     std::size_t count);

} // namespace lockstep::device

#pragma once

#include "simulate/run.h"

#include <memory>

namespace lockstep::simulate {

/// Makes a `DeviceRun`, and gives the run that holds its result and its memory.
///
/// The first pass uses all the host's threads and only screens for races. It stands if it sees
/// nothing at all. Otherwise the launch starts again on one thread, with a full history of each
/// object that a screen did not admit. So what is reported never depends on the host's threads.
[[nodiscard]] std::unique_ptr<Run> runAsDevice(Program &program, const launch::Launch &launch,
                                               const RunOptions &options);

} // namespace lockstep::simulate

#pragma once

#include "simulate/run.h"

#include <map>

namespace lockstep::simulate {

// These look through what the host of a finished `DeviceRun` reads back.

/// The first byte of each object into which the kernel has put an uninitialised value. Padding does
/// not count, nor does what the kernel left alone.
[[nodiscard]] std::map<ir::ObjectId, std::int64_t> findUninitialisedOutputs(const Run &run);

/// Reports the bytes that the run traced, and notes the first that was made up.
void checkOutputs(Run &run);

} // namespace lockstep::simulate

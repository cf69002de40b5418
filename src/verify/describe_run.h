#pragma once

#include "simulate/simulator.h"
#include "verify/result.h"

#include <optional>

namespace lockstep::verify {

/// What a run on the simulator as a device came to. Nothing if it finished, saw no defect, and
/// none of what it did rests on a value that was made up.
[[nodiscard]] std::optional<KernelResult> describeRun(const ir::Kernel &kernel,
                                                      const launch::Launch &input,
                                                      const simulate::RunOptions &options,
                                                      const simulate::RunResult &run);

} // namespace lockstep::verify

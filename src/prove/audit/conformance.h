#pragma once

#include "launch/launch.h"
#include "prove/check/problem.h"
#include "simulate/trace.h"

#include <span>

namespace lockstep::prove {

/// Holds a model against a run that has no defect, and returns how many of its claims the run bore
/// out: values, their ranges, guards, facts, accesses and barrier intervals. A function that the
/// model leaves unknown must give one value for equal arguments, which is how it says that threads
/// agree. Throws FailedSelfCheck.
[[nodiscard]] std::uint64_t checkConformance(const Problem &problem, const launch::Launch &input,
                                             std::span<const simulate::Trace> traces);

} // namespace lockstep::prove

#pragma once

#include "frontend/build.h"
#include "launch/job.h"
#include "simulate/simulator.h"

#include <vector>

namespace lockstep::engine {

inline constexpr std::uint64_t largestGroup = 1024;

/// A job in the simulator's terms. It views the job's data.
struct BoundJob {
  launch::Launch launch;
  simulate::RunOptions options;
};

/// Binds the arguments by position, but not the variables. Throws InputError for a job that does
/// not fit the kernel, or is past a limit of the simulator.
[[nodiscard]] BoundJob bindJob(const launch::Job &job, const ir::Kernel &kernel,
                               const std::vector<frontend::Formal> &formals,
                               bool allowsPartialGroups);

} // namespace lockstep::engine

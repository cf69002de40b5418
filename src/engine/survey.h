#pragma once

#include "device/session.h"
#include "engine/bind_job.h"

namespace lockstep::engine {

/// Finds out what the job's `launch::Survey` asks for.
[[nodiscard]] device::Results survey(const ir::Kernel &kernel, const launch::Job &job,
                                     BoundJob &bound);

} // namespace lockstep::engine

#pragma once

#include "cli/output.h"
#include "watch/watch.h"

namespace lockstep::cli {

/// They use the engine, and show their progress on `output`, which must outlive them.
[[nodiscard]] watch::Services watchServices(std::size_t jobs, Output &output);

} // namespace lockstep::cli

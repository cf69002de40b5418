#pragma once

#include "cli/output.h"
#include "protocol/messages.h"

#include <functional>

namespace lockstep::cli {

/// Has lockstep-engine, which lies beside this program, serve the request, and passes its results,
/// progress and errors to `output`, each result through `amend`. Returns whether any kernel was
/// checked.
[[nodiscard]] bool runEngine(const protocol::Request &request, Output &output,
                             const std::function<void(verify::KernelResult &)> &amend);

/// Leaves the places as they are if the engine is missing, or fails on a damaged file.
void findSourceLines(protocol::HostPlaces &host);

} // namespace lockstep::cli

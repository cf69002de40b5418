#pragma once

#include "engine/file_worker.h"
#include "protocol/messages.h"

#include <functional>

namespace lockstep::engine {

using Emit = std::function<void(const protocol::Message &)>;

/// Checks every kernel of a request, with at most `jobs` processes at work, and emits the results
/// in the order of the files and of the kernels in each. An option that fits no kernel is a fault
/// of usage: it is an error of the run, and no verdict is given.
void run(const protocol::Request &request, const Tools &tools, const Emit &emit);

} // namespace lockstep::engine

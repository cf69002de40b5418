#pragma once

#include "frontend/host/launches/launch.h"

namespace lockstep::frontend::host {

/// Joins the launches that differ only in their conditions. While there are more than `most`, it
/// joins others into more general ones,
/// counting apart those that differ in which pointers share a buffer.
[[nodiscard]] std::vector<Launch> mergeLaunches(Pool &pool, const Signature &signature,
                                                std::vector<Launch> launches, std::size_t most);

} // namespace lockstep::frontend::host

#pragma once

#include <functional>

namespace lockstep::frontend {

/// Clang and the passes recurse as deeply as the source nests. Passes on what `work` throws.
void onLargeStack(const std::function<void()> &work);

} // namespace lockstep::frontend

#pragma once

namespace lockstep::cli {

/// From now on the first Ctrl-C or request to end only sets a flag, so that work can be saved. The
/// second ends the process.
void catchInterruption();
[[nodiscard]] bool isInterrupted();

} // namespace lockstep::cli

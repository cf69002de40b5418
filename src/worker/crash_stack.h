#pragma once

namespace lockstep::worker {

/// From now on, a crash of this process prints its stack to stderr, where the system allows.
void printStackOnCrash();

} // namespace lockstep::worker

#include "worker/crash_stack.h"

/// No campaign runs on Windows.
void lockstep::worker::printStackOnCrash() {}

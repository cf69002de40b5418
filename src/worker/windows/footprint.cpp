#include "worker/footprint.h"

/// Windows does not tell what a library looks up, so no answer is cached there.
lockstep::device::Footprint lockstep::worker::footprint() { return {}; }

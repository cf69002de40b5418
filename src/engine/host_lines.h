#pragma once

#include "protocol/messages.h"

namespace lockstep::engine {

/// Fills in the frames of each place.
void findSourceLines(protocol::HostPlaces &host);

} // namespace lockstep::engine

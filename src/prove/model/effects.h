#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// For the hope that only a ticket's own atomic moves its counter between two barriers.
inline constexpr std::uint8_t loneTicketSlot = 3;

/// Adds to the model what an instruction does, and sets its value. Phis are for the caller.
void execute(Walk &walk, ir::ValueId id);

} // namespace lockstep::prove

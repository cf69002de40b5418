#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// Adds to the model what an instruction does, and sets its value. Phis are for the caller.
void execute(Walk &walk, ir::ValueId id);

} // namespace lockstep::prove

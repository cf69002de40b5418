#pragma once

#include "prove/model/walk.h"

namespace lockstep::prove {

/// Records an instruction that threads must reach together, and on whose `values` they must agree.
void synchronise(Walk &walk, ir::ValueId id, std::vector<Term> values);

/// The thread's batches of copies below this are complete. There may be no term.
[[nodiscard]] Term landedHere(const Walk &walk);

/// Models a barrier, a warp operation or a collective. Returns false for any other instruction.
bool executeSynchronisation(Walk &walk, ir::ValueId id);

} // namespace lockstep::prove

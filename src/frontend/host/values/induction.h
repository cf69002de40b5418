#pragma once

#include "frontend/host/values/machine.h"

namespace lockstep::frontend::host {

/// What stays true of a loop's variable that starts at `first`, given the machine's facts. `next`
/// is an operation on the variable and a constant.
[[nodiscard]] Expr inductionFact(Pool &pool, Machine &machine, Expr first, Expr next);

} // namespace lockstep::frontend::host

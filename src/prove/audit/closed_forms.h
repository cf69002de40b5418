#pragma once

#include "prove/check/problem.h"

#include <vector>

namespace lockstep::prove {

/// What the model's closed forms and constant trip counts claim, as the steps of their inductions.
[[nodiscard]] std::vector<Consequence> claimsOfLoops(const Problem &problem);

} // namespace lockstep::prove

#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

/// Valid facts about a formula's products and divisions, which spare a solver most non-linear
/// reasoning. They include the definition of each division by a non-constant.
[[nodiscard]] Term nonlinearLemmas(Term formula);

} // namespace lockstep::prove

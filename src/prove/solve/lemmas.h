#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

/// What each division in a formula by a non-constant means.
[[nodiscard]] Term definitionsOfDivisions(Term formula);
/// Valid facts about a formula's products and divisions, which spare a solver most non-linear
/// reasoning.
[[nodiscard]] Term radixLemmasFor(Term formula);

} // namespace lockstep::prove

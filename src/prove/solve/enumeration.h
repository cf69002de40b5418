#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

/// Tries every value of the variables that have few, against the conjuncts that need no others.
/// Returns true if none satisfies them, and false if one does or there are too many to try.
[[nodiscard]] bool refutesByEnumeration(Term formula);

} // namespace lockstep::prove

#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

/// Bitwise operations in two's complement of unlimited width. They become plain arithmetic where a
/// mask is constant or the operands share no bit.
[[nodiscard]] Term bitAnd(Term a, Term b);
[[nodiscard]] Term bitOr(Term a, Term b);
[[nodiscard]] Term bitXor(Term a, Term b);

} // namespace lockstep::prove

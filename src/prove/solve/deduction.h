#pragma once

#include "prove/terms/term.h"

namespace lockstep::prove {

enum class Indices : std::uint8_t { AsWritten, InDigits };

/// Simplifies a formula with no solver: by equalities, ranges, strides and mixed radix. The result
/// follows from the formula, so if it is false the formula has no model.
[[nodiscard]] Term deduce(Term formula, Indices indices);

} // namespace lockstep::prove

#pragma once

#include "prove/solve/context.h"
#include "prove/terms/term.h"

#include <optional>
#include <vector>

namespace lockstep::prove {

/// Splits the equation `difference == 0` by mixed radix: if it is `w * high + low` with
/// `|low| < w`, then both `high` and `low` are zero. The result is equivalent in the context.
[[nodiscard]] std::optional<Term> splitByRadix(Term difference, Context &context);
/// The same by a longer search, for strides that other open values bound from below.
[[nodiscard]] std::optional<Term> splitByStride(Term difference, Term formula, Context &context);

/// The largest multiple of a radix that takes as much out of a sum: the stride in bytes.
[[nodiscard]] Term widestRadix(Term sum, Term radix);

/// Valid formulas that let linear reasoning do such splitting, whatever the cases.
[[nodiscard]] std::vector<Term> radixLemmas(Term difference);

} // namespace lockstep::prove

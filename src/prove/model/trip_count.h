#pragma once

#include "prove/terms/term.h"

#include <optional>

namespace lockstep::prove {

/// The first value of the counter for which `stays` is false, if that is a constant.
[[nodiscard]] std::optional<Int> constantTripCount(Term stays, Term counter);

/// The same as a term, if `stays` compares the counter with what is the same for a whole launch.
[[nodiscard]] std::optional<Term> uniformTripCount(Term stays, Term counter);

/// Whether `stays` plainly fails for some counter: it has a side that falls as the counter rises.
[[nodiscard]] bool countsTowardAnEnd(Term stays, Term counter);

/// What follows, with no quantifier, from `stays` having held for every smaller counter. It is
/// exact where `stays` is a conjunction of linear comparisons with constant steps.
[[nodiscard]] Term stayedSoFar(Term stays, Term counter);

} // namespace lockstep::prove

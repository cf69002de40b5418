#pragma once

#include "prove/check/problem.h"

namespace lockstep::prove {

/// What is known of the tickets that two terms mention: a counter that moves only one way, and not
/// far enough to come round, never hands the same value to two threads.
[[nodiscard]] Term ticketsDiffer(Problem &problem, Term first, Term second);

/// Whether nothing else writes a ticket's local object in the same barrier interval.
[[nodiscard]] bool isDrawnAlone(const Problem &problem, const Ticket &ticket);

} // namespace lockstep::prove

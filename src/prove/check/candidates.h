#pragma once

#include "prove/check/problem.h"
#include "prove/prover.h"

#include <functional>

namespace lockstep::prove {

/// Turns models of a formula into inputs, small ones first, until `accept` takes one.
[[nodiscard]] bool tryCandidates(Problem &problem, Term formula,
                                 const std::function<bool(const Candidate &)> &accept);

} // namespace lockstep::prove

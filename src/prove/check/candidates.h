#pragma once

#include "prove/check/problem.h"
#include "prove/prover.h"

#include <functional>

namespace lockstep::prove {

/// Turns models of a formula into inputs, small ones first, until `accept` takes one.
[[nodiscard]] bool tryCandidates(Problem &problem, Term formula,
                                 const std::function<bool(const Candidate &)> &accept);

/// The same for a few ordinary launches alone, which is quick.
[[nodiscard]] bool trySamples(Problem &problem, Term formula,
                              const std::function<bool(const Candidate &)> &accept);

} // namespace lockstep::prove

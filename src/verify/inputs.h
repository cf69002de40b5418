#pragma once

#include "launch/launch.h"
#include "verify/steering.h"

namespace lockstep::verify {

inline constexpr std::size_t variantCount = 6;

/// A candidate with the memory and the floats that it leaves open filled in, in one of several
/// ways.
[[nodiscard]] launch::Launch completed(const ir::Kernel &kernel, const Steering &steering,
                                       const launch::Launch &partial, std::size_t variant);

/// Whether a witness must start the object at zero, as proofs of hand-offs assume: it counts
/// arrivals, or is a flag or a lock in a kernel with fences, and the user has said nothing of it.
[[nodiscard]] bool startsAtZero(const Steering &steering, ir::ObjectId object);

} // namespace lockstep::verify

#pragma once

#include "launch/outline.h"

#include <set>

namespace lockstep::reduce {

/// The constructs that a kernel has, such as "barrier in a loop" and "mul_hi". Those of a reduced
/// finding tell it from others that fail in the same way.
using Traits = std::set<std::string>;

[[nodiscard]] Traits traitsOf(const launch::Outline &outline, std::string_view source);

} // namespace lockstep::reduce

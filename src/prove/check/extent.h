#pragma once

#include "prove/check/problem.h"

#include <optional>
#include <span>
#include <string>

namespace lockstep::prove {

/// How long an object must be for these accesses, as "up to n elements", if that has a closed form.
[[nodiscard]] std::optional<std::string> describeExtent(Problem &problem, ir::ObjectId object,
                                                        std::span<const Access *const> accesses);

} // namespace lockstep::prove

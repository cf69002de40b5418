#pragma once

#include "ir/kernel.h"
#include "prove/model/launch_space.h"

#include <vector>

namespace lockstep::prove {

/// Conditions that a kernel's author may have taken for granted, weaker and likelier ones first.
[[nodiscard]] std::vector<Term> simpleConditions(const ir::Kernel &kernel,
                                                 const LaunchSpace &space);

} // namespace lockstep::prove

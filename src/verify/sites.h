#pragma once

#include "ir/kernel.h"
#include "verify/result.h"

#include <vector>

namespace lockstep::verify {

/// The call stack of an instruction, innermost first, from the first frame in the user's own code.
[[nodiscard]] std::vector<Frame> stackOf(const ir::Kernel &kernel, ir::ValueId site);

} // namespace lockstep::verify

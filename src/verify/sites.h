#pragma once

#include "ir/kernel.h"
#include "verify/result.h"

#include <string>
#include <vector>

namespace lockstep::verify {

/// The call stack of an instruction, innermost first, from the first frame in the user's own code.
[[nodiscard]] std::vector<Frame> stackOf(const ir::Kernel &kernel, ir::ValueId site);

/// The innermost line of that stack.
[[nodiscard]] std::uint32_t lineOf(const ir::Kernel &kernel, ir::ValueId site);

/// What kind of meeting point an instruction is: "named barrier". Empty if it is none.
[[nodiscard]] std::string_view nameOfBarrier(const ir::Instruction &instruction);

/// The name of the array of the first access at or after an instruction; empty if it is not plain.
[[nodiscard]] std::string arrayAccessed(const ir::Kernel &kernel, ir::ValueId from);

} // namespace lockstep::verify

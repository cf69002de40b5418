#pragma once

#include "ir/kernel.h"

namespace lockstep::ir {

/// Throws std::logic_error, naming the fault, if the kernel breaks a rule of kernel.h or
/// instruction.h.
void validate(const Kernel &kernel);

} // namespace lockstep::ir

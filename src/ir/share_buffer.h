#pragma once

#include "ir/kernel.h"

namespace lockstep::ir {

/// Makes one pointer argument point to the buffer of another. Throws InputError unless both point
/// to global or constant memory.
void shareBuffer(Kernel &kernel, const Argument &sharer, const Argument &owner);

} // namespace lockstep::ir

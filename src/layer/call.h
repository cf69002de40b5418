#pragma once

#include "layer/words.h"

namespace lockstep::layer {

/// Calls `target` with arguments of the types that it takes.
using Invoker = Word (*)(Word target, Words arguments);

/// Makes one call of the program's, and records it before and after. `name` is for an extension's.
Word perform(Function function, Words arguments, Word target, Invoker invoke,
             const char *name = nullptr);

} // namespace lockstep::layer

#pragma once

#include "frontend/builtins/call.h"

namespace lockstep::frontend {

/// Expands a call to inline assembly. Throws Unmodelled, naming the instruction.
llvm::Value *expandPtx(Call &call);

} // namespace lockstep::frontend

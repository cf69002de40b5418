#pragma once

#include "ir/kernel.h"

namespace llvm {
class Function;
}

namespace lockstep::frontend {

/// Replaces every call that is left after inlining by primitives and plain instructions.
void expandBuiltins(llvm::Function &function, ir::Language language);

} // namespace lockstep::frontend

#pragma once

#include "ir/kernel.h"

namespace llvm {
class Function;
}

namespace lockstep::frontend {

/// Replaces every call that is left after inlining by primitives and plain instructions.
/// With `trustDeclarations`, a function that has no body and gets no pointer is taken to do nothing
/// but give an arbitrary value, as in GPUVerify.
void expandBuiltins(llvm::Function &function, ir::Language language, bool trustDeclarations);

} // namespace lockstep::frontend

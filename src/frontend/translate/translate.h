#pragma once

#include "frontend/translate/declarations.h"

namespace llvm {
class Function;
}

namespace lockstep::frontend {

/// Gives the kernel its instructions, blocks and loops. The function's control flow is normalised
/// and its only calls are primitives.
void translate(llvm::Function &function, Declarations &declarations);

} // namespace lockstep::frontend

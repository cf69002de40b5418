#pragma once

#include "ir/kernel.h"

namespace llvm {
class Function;
}

namespace lockstep::frontend {

/// Answers each `Call::isInSpace` from the objects that its pointer may point into. Says whether
/// there was one.
bool settleSpaceTests(llvm::Function &function, const ir::Kernel &kernel);

} // namespace lockstep::frontend

#pragma once

#include "frontend/normalise/emitter.h"

/// What OpenCL's compare-exchange functions and Clang's built-ins share.
namespace lockstep::frontend {

/// Gives an atomic, which has the order for its success, that for its failure. Throws Unmodelled.
void setFailureOrder(ir::Instruction &exchange, ir::Order failure);

/// Has a compare-exchange skipped at will, and its uses then get `failure`. Gives the value that
/// they use, and whether it was tried.
std::pair<llvm::Value *, llvm::Value *> letFailSpuriously(llvm::Instruction &exchange,
                                                          llvm::Value *failure);

/// Does that to each weak `cmpxchg`.
void expandWeakExchanges(llvm::Function &function);

} // namespace lockstep::frontend

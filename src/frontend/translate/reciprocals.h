#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class Value;
} // namespace llvm

namespace lockstep::frontend {

class Emitter;

/// Gives the divisor for which two parameters are the multiplier and the shift, or null.
using DivisorOf =
    llvm::function_ref<llvm::Value *(Emitter &, llvm::StringRef multiplier, llvm::StringRef shift)>;

/// Turns each `(mulhi(n, multiplier) + n) >> shift` back into the division that it stands for.
void restoreDivisions(llvm::Function &function, DivisorOf divisorOf);

} // namespace lockstep::frontend

#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

/// Other compilers drop annotations, so an annotation must change nothing that real code can see.
namespace lockstep::frontend {

/// On an alloca that only annotations use, and that they may therefore write.
inline constexpr llvm::StringLiteral scratchMark = "lockstep.scratch";

/// Marks the temporaries of the annotations. Needs Clang's untouched output, with ghost marks.
void markScratchVariables(llvm::Function &function);

/// Throws InputError if the instruction is part of an annotation and has an effect outside it.
void rejectAnnotationEffect(const llvm::Instruction &instruction);

} // namespace lockstep::frontend

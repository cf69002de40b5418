#pragma once

#include "ir/kernel.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace lockstep::frontend {

/// On the function that is expanded: its launch is known not to be cooperative.
inline constexpr const char *plainLaunchAttribute = "lockstep-plain-launch";
/// Added to such a function if it asks for the grid's barrier all the same.
inline constexpr const char *lacksGridAttribute = "lockstep-lacks-grid";

/// Drops the bodies of the library's functions that are better known by what they mean.
void interceptLibrary(llvm::Module &module, ir::Purpose purpose);

/// Asserts that OpenCL's built-ins get only operands for which their results are defined.
void assertDomains(llvm::Function &function);

/// Replaces every call that is left after inlining by primitives and plain instructions, and
/// simplifies. With `trustDeclarations`, a function that has no body and gets no pointer is taken
/// to do nothing but give an arbitrary value, as in GPUVerify.
void expandBuiltins(llvm::Function &function, const ir::Kernel &kernel, bool trustDeclarations);

} // namespace lockstep::frontend

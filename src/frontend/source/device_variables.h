#pragma once

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang
namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace lockstep::frontend {
namespace host {
class Reader;
} // namespace host

/// Notes which `__device__` and `__constant__` variables the file's host code never names. The
/// module must be as Clang made it.
void markDeviceVariables(clang::CodeGenerator &generator, const clang::ASTContext &context,
                         const host::Reader &hostCode);

/// Whether to assume that such a variable holds its initial value when a kernel starts: it is a
/// table that nothing in the file writes, or a counter, flag or lock that atomics update.
[[nodiscard]] bool startsAsInitialised(const llvm::GlobalVariable &variable);

/// Whether it is such a counter or flag, but one that nothing resets before the next launch.
[[nodiscard]] bool isLeftByEarlierLaunch(const llvm::GlobalVariable &variable);

/// Keeps `startsAsInitialised` from holding.
void forgetInitialValue(llvm::GlobalVariable &variable);

} // namespace lockstep::frontend

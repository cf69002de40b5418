#pragma once

#include <functional>
#include <string_view>

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang
namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace lockstep::frontend {

/// Notes which `__device__` and `__constant__` variables the file's host code never names. The
/// module must be as Clang made it.
void markDeviceVariables(clang::CodeGenerator &generator, const clang::ASTContext &context,
                         const std::function<bool(std::string_view)> &isSkippedName);

/// Whether to assume that such a variable holds its initial value when a kernel starts: it is a
/// table that nothing in the file writes, or a counter, flag or lock that atomics update.
[[nodiscard]] bool startsAsInitialised(const llvm::GlobalVariable &variable);

} // namespace lockstep::frontend

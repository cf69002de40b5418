#pragma once

#include "frontend/source/run_clang.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace lockstep::frontend {

class Recovery;

/// Lists the kernels in `result`, and answers `#pragma lockstep_options` with the source text of
/// the user's options. It must come before the generator.
[[nodiscard]] std::unique_ptr<clang::ASTConsumer>
makeKernelCollector(clang::CompilerInstance &compiler, clang::CodeGenerator &generator,
                    Recovery &recovery, const CompileOptions &options, Compilation &result);

} // namespace lockstep::frontend

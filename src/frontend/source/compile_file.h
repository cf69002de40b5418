#pragma once

#include "frontend/source/driver_options.h"
#include "frontend/source/run_clang.h"

#include <filesystem>

namespace lockstep::frontend {

/// Reads and compiles a file in the language that its extension names. Throws InputError.
[[nodiscard]] Compilation compileFile(const std::filesystem::path &file,
                                      const CompileOptions &options, llvm::LLVMContext &context);

/// Compiles text that need be in no file. Where it has errors, the result has no module.
[[nodiscard]] Compilation compileSource(const launch::Source &source, const DriverOptions &options,
                                        llvm::LLVMContext &context);

} // namespace lockstep::frontend

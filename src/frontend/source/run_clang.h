#pragma once

#include "frontend/build.h"

#include <expected>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace lockstep::frontend {

namespace host {
struct HostLaunch;
}

/// The symbols that belong to one kernel.
struct KernelSymbols {
  std::string kernel;
  std::vector<Formal> formals;
  /// Kernels with the same arguments that state the user's lengths and preconditions.
  std::vector<std::string> options;
  /// The same for CompileOptions::kernelOptions, by index; or why one does not fit this kernel.
  std::map<std::size_t, std::expected<std::string, std::string>> ownOptions;
  /// Null where host code is not read.
  std::shared_ptr<const host::HostLaunch> launch;
};

namespace host {
class Reader;
} // namespace host

struct Compilation {
  Compilation();
  Compilation(Compilation &&) noexcept;
  Compilation &operator=(Compilation &&) noexcept;
  ~Compilation();

  /// Unoptimised, with debug information. Null if there were errors.
  std::unique_ptr<llvm::Module> module;
  std::vector<Program::Entry> entries;
  /// One for each entry.
  std::vector<KernelSymbols> symbols;
  std::map<std::string, std::string> unusedOptions;
  std::string diagnostics;
  unsigned errors = 0;
  /// A kernel launches another, which takes relocatable device code.
  bool launchesFromDevice = false;
  /// The names in typedefs that clash with earlier ones.
  std::vector<std::string> redefinedTypes;
  std::set<std::string> undeclaredNames;
  /// For a macro whose definitions were passed over, those that would each have let one count. An
  /// empty name stands for any other condition.
  std::map<std::string, std::set<std::string>> switches;
  /// Null if the file has no host code. It must not be used once Clang has finished.
  std::shared_ptr<const host::Reader> hostCode;
  std::vector<std::string> missingHeaders;
  /// What was taken for granted in order to compile the file.
  std::vector<std::string> assumptions;
  launch::Outline outline;
};

/// Compiles `text` as if it were the contents of `path`, after the precompiled header if there is
/// one. The arguments are those of `clang -cc1`.
[[nodiscard]] Compilation runClang(const std::vector<std::string> &arguments,
                                   std::string_view precompiled, const std::string &path,
                                   const std::string &text, const CompileOptions &options,
                                   llvm::LLVMContext &context);

/// Empty if it does not compile.
[[nodiscard]] std::string precompileHeader(const std::vector<std::string> &arguments,
                                           const std::string &header);

} // namespace lockstep::frontend

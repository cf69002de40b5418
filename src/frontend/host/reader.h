#pragma once

#include "frontend/compiler.h"
#include "frontend/host/host_launch.h"

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace lockstep::frontend {
class Recovery;
} // namespace lockstep::frontend

namespace lockstep::frontend::host {

/// Reads from a CUDA file's host code how its kernels are launched.
class Reader {
public:
  /// Before the file is parsed.
  Reader(clang::Preprocessor &preprocessor, const CompileOptions &options);
  ~Reader();

  /// For each top-level declaration and each instance of a template.
  void see(const clang::Decl &decl);
  /// After the file is parsed.
  void read(const clang::ASTContext &context, const Recovery &recovery);
  /// Launches that cover all those of the kernel; at least one.
  [[nodiscard]] std::vector<HostLaunch> launchesOf(const clang::FunctionDecl &kernel);

  /// Whether the host's compiler may see the name in text that was skipped here.
  [[nodiscard]] bool maySkip(std::string_view name) const;

  /// Whether a kernel that is launched again may change the variable.
  [[nodiscard]] bool isChangedRepeatedly(const clang::Decl &variable) const;

private:
  struct State;

  const CompileOptions &options_;
  std::unique_ptr<State> state_;
};

} // namespace lockstep::frontend::host

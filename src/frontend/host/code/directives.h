#pragma once

#include <clang/Basic/SourceLocation.h>

#include <vector>

namespace clang {
class FunctionDecl;
class Preprocessor;
class Stmt;
} // namespace clang

namespace lockstep::frontend::host {

/// The pragmas of OpenMP and OpenACC, which the host's compiler may heed and Clang's tree lacks.
class Directives {
public:
  /// Must stay in place while the preprocessor runs.
  explicit Directives(clang::Preprocessor &preprocessor);
  Directives(const Directives &) = delete;
  Directives &operator=(const Directives &) = delete;
  ~Directives() = default;

  /// For each in the function, the statement that it stands before, or else the block that it ends.
  [[nodiscard]] std::vector<const clang::Stmt *>
  statementsIn(const clang::FunctionDecl &definition) const;

private:
  class Listener;

  std::vector<clang::SourceLocation> places_;
};

} // namespace lockstep::frontend::host

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTConsumer;
class CompilerInstance;
class Decl;
class FunctionDecl;
} // namespace clang

namespace lockstep::frontend {

struct Compilation;
struct Wreck;

/// Lets the kernels of a CUDA file be compiled in spite of errors in code that they do not reach.
/// The questions may be asked once the consumer from `analyser` has seen the end of the file.
class Recovery {
public:
  /// Unless `enabled`, any error fails the file as usual.
  Recovery(clang::CompilerInstance &compiler, bool enabled, Compilation &result);
  ~Recovery();

  /// Must come before all other consumers. It clears the compiler's errors if they can be borne.
  [[nodiscard]] std::unique_ptr<clang::ASTConsumer> analyser();
  /// Gives `generator` only the declarations that no error bears on.
  [[nodiscard]] std::unique_ptr<clang::ASTConsumer>
  guard(std::unique_ptr<clang::ASTConsumer> generator);
  /// Words what was tolerated, or why the file failed.
  void finish();

  /// Whether parsing has met an error that fails the file.
  [[nodiscard]] bool hasFailed() const;
  /// The diagnostics of an error that bears on this function or on anything that it reaches.
  [[nodiscard]] std::optional<std::string> errorIn(const clang::FunctionDecl &function);
  /// Whether code may be missing from the text of this very function.
  [[nodiscard]] bool isBroken(const clang::FunctionDecl &function) const;
  /// Nothing if the file has no error.
  [[nodiscard]] std::optional<Wreck> wreck() const;
  /// Where an error may hide a launch or an instantiation of this kernel, and which error.
  [[nodiscard]] std::optional<std::string> hiddenUse(const clang::FunctionDecl &kernel) const;

private:
  class Analyser;
  class Guard;
  struct State;

  void analyse();
  [[nodiscard]] std::string withAdvice(std::string diagnostics) const;

  clang::CompilerInstance &compiler_;
  Compilation &result_;
  std::unique_ptr<State> state_;
};

} // namespace lockstep::frontend

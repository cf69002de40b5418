#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace clang {
class CXXRecordDecl;
class FunctionDecl;
class GotoStmt;
class Stmt;
class ValueDecl;
} // namespace clang

namespace lockstep::frontend::host {

/// What a piece of code names, without the bodies of the functions that it defines.
struct Mentions {
  /// Canonical declarations.
  llvm::SmallSetVector<const clang::FunctionDecl *, 4> functions;
  /// The lambdas and the methods of local classes that it defines.
  std::vector<const clang::FunctionDecl *> inner;
  /// Variables of which it takes only the value, and those that it uses in any other way.
  llvm::SmallSetVector<const clang::ValueDecl *, 4> read;
  llvm::SmallSetVector<const clang::ValueDecl *, 4> exposed;
  std::vector<const clang::GotoStmt *> gotos;
  std::size_t size = 0;
  unsigned loops = 0;
  bool usesThis = false;
  bool jumps = false;
  /// It has a computed jump, a coroutine, `setjmp` or a cleanup attribute.
  bool hasStrangeFlow = false;
  bool launchesThroughPointer = false;
  bool callsThroughPointer = false;

  void add(const clang::Stmt *code);
};

[[nodiscard]] Mentions mentionsIn(const clang::FunctionDecl &definition);

/// A lambda's call operator, or the instances of a generic one.
[[nodiscard]] std::vector<const clang::FunctionDecl *>
bodiesOf(const clang::CXXRecordDecl &closure);

/// The function's name if it is declared in a system header, and else nothing.
[[nodiscard]] llvm::StringRef libraryName(const clang::FunctionDecl &function);

} // namespace lockstep::frontend::host

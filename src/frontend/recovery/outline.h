#pragma once

#include "frontend/recovery/token_log.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace clang {
class Decl;
class DeclContext;
class FunctionDecl;
} // namespace clang

namespace lockstep::frontend {

/// The tokens [begin, end).
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] bool contains(std::size_t index) const { return begin <= index && index < end; }
};

/// A declaration outside any function, or a run of tokens between two of them.
struct Unit {
  /// For a template, its pattern. Null for a run that gave no declaration.
  const clang::Decl *decl = nullptr;
  Span span;
  /// The methods and inner classes of a class, which are units of their own.
  std::vector<Span> holes;
  bool inSystemHeader = false;

  [[nodiscard]] bool owns(std::size_t index) const;
  void forEachToken(llvm::function_ref<void(std::size_t)> visit) const;
};

/// Divides all the tokens of a file into units.
[[nodiscard]] std::vector<Unit> outline(const clang::DeclContext &file, TokenLog &tokens);

/// Where the tree shows a name in this declaration to be a local variable, a parameter or a field.
[[nodiscard]] llvm::DenseSet<clang::SourceLocation> localNames(const clang::Decl &decl);

/// The definition from whose text a function was made.
[[nodiscard]] const clang::FunctionDecl &patternOf(const clang::FunctionDecl &function);
const clang::FunctionDecl &patternOf(const clang::FunctionDecl &&) = delete;

} // namespace lockstep::frontend

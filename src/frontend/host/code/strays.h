#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace clang {
class Decl;
class FunctionDecl;
class IdentifierInfo;
} // namespace clang

namespace lockstep::frontend {
struct Wreck;
} // namespace lockstep::frontend

namespace lockstep::frontend::host {

/// The names that are in the text but, because of an error, not in Clang's tree. Each stands for
/// code that may do anything with what it names.
class Strays {
public:
  /// Those of one function.
  struct Names {
    llvm::DenseSet<const clang::IdentifierInfo *> all;
    /// Not all of them: some are plainly only read.
    llvm::DenseSet<const clang::IdentifierInfo *> changed;
    bool isDamaged = false;
    /// A jump or a label is missing too.
    bool hasJump = false;

    [[nodiscard]] bool mentions(const clang::IdentifierInfo *name) const {
      return all.contains(name);
    }
    [[nodiscard]] bool mayChange(const clang::IdentifierInfo *name) const {
      return changed.contains(name);
    }
  };

  /// `wreck` is null if the file has no error. `skipped` are names in text that was never parsed.
  Strays(const Wreck *wreck, llvm::StringSet<> skipped);

  [[nodiscard]] const Names &in(const clang::FunctionDecl &function) const;
  /// Anywhere in the file.
  [[nodiscard]] bool mayName(llvm::StringRef name) const { return anywhere_.contains(name); }

  /// Whether such code may call the function, by its name or as an operator, a constructor or a
  /// conversion.
  [[nodiscard]] bool mayCall(const clang::FunctionDecl &function) const;

private:
  const Wreck *wreck_;
  llvm::StringSet<> anywhere_;
  /// The canonical declarations of the classes and enumerations that such code may have objects of.
  llvm::DenseSet<const clang::Decl *> types_;
  llvm::DenseMap<const clang::Decl *, Names> byFunction_;
  Names none_;
  Names lost_{.isDamaged = true, .hasJump = true};
};

} // namespace lockstep::frontend::host

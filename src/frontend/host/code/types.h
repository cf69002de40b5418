#pragma once

#include "frontend/host/launches/launch.h"

#include <clang/AST/TypeBase.h>

namespace clang {
class FieldDecl;
class FunctionDecl;
class CXXRecordDecl;
} // namespace clang

namespace lockstep::frontend::host {

/// How source types lie in memory.
class Layout {
public:
  struct Leaf {
    std::int64_t offset = 0;
    Type type;
    clang::QualType source;
    /// As ".size[2].x".
    std::string path;
  };
  struct Leaves {
    std::vector<Leaf> scalars;
    /// False if it also has unions, bit-fields or very many scalars.
    bool isWhole = true;
  };

  explicit Layout(const clang::ASTContext &context) : context_(context) {}

  /// For integers, pointers, references, `float` and `double`.
  [[nodiscard]] std::optional<Type> scalar(clang::QualType type) const;
  [[nodiscard]] std::optional<std::int64_t> bytes(clang::QualType type) const;
  [[nodiscard]] std::int64_t offsetOf(const clang::FieldDecl &field) const;
  [[nodiscard]] std::int64_t offsetOf(const clang::CXXRecordDecl &derived,
                                      const clang::CXXRecordDecl &base) const;
  const Leaves &leaves(clang::QualType type);
  /// Whether an object of this type stays as it is once it is made.
  [[nodiscard]] bool isImmutable(clang::QualType type) const;
  Signature signatureOf(const clang::FunctionDecl &kernel);

private:
  void addLeaves(clang::QualType type, std::int64_t offset, const std::string &path, Leaves &all);

  const clang::ASTContext &context_;
  std::map<const clang::Type *, Leaves> leaves_;
};

} // namespace lockstep::frontend::host

#pragma once

#include "launch/outline.h"

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

/// Clang's types in the terms of launch files.
namespace lockstep::frontend {

/// Absent unless it is a number, or one of OpenCL's vectors.
[[nodiscard]] std::optional<launch::Type> plainTypeOf(clang::QualType type,
                                                      const clang::ASTContext &context);
/// A union counts as its first member, and a type that is unknown or huge as bytes.
[[nodiscard]] launch::ElementLayout layoutOf(clang::QualType type,
                                             const clang::ASTContext &context);

} // namespace lockstep::frontend

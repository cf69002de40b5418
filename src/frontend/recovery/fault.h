#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>
#include <vector>

namespace clang {
class Decl;
class NamedDecl;
} // namespace clang

namespace lockstep::frontend {

/// An error that Clang recovered from.
struct Fault {
  /// As Clang prints it, with its notes.
  std::string text;
  /// "a.cu:3: unknown type name 'x'"
  std::string brief;
  /// Invalid where the error concerns only `instances`.
  clang::SourceLocation location;
  /// What was being instantiated.
  std::vector<const clang::Decl *> instances;
  /// For an unknown type, what was declared in its place. Clang then dropped nothing.
  const clang::NamedDecl *standIn = nullptr;
  /// Whether that type was first named there.
  bool inSystemHeader = false;
  /// The parser had to guess how the text goes on.
  bool isSyntax = false;
};

} // namespace lockstep::frontend

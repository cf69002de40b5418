#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace lockstep::frontend {

/// `@!p opcode.modifier.modifier operand, operand;`
struct PtxStatement {
  /// Without the `@`; empty if there is none.
  std::string guard;
  /// The opcode with its modifiers.
  std::string name;
  /// With no white space.
  std::vector<std::string> operands;
  bool isLabel = false;

  [[nodiscard]] llvm::StringRef opcode() const { return llvm::StringRef(name).split('.').first; }
  /// `shared::cta` is given as `shared`, which means the same.
  [[nodiscard]] llvm::SmallVector<llvm::StringRef> modifiers() const;
  [[nodiscard]] bool has(llvm::StringRef modifier) const;
};

/// Drops comments. The braces of a block are statements named `{` and `}`.
[[nodiscard]] std::vector<PtxStatement> parsePtx(llvm::StringRef text);

/// Splits at the commas that are in no brackets.
[[nodiscard]] std::vector<std::string> splitPtxList(llvm::StringRef text);

} // namespace lockstep::frontend

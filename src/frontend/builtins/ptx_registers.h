#pragma once

#include "frontend/builtins/call.h"

namespace lockstep::frontend {

/// The values of the operands and registers of one piece of inline PTX, as it is walked through.
class PtxRegisters {
public:
  explicit PtxRegisters(Call &call);

  void openBlock() { scopes_.emplace_back(); }
  void closeBlock();
  void declare(llvm::StringRef name) { scopes_.back()[name] = nullptr; }

  /// A register, a literal or a negated predicate. Without a type, a register as it was written.
  llvm::Value *read(llvm::StringRef operand, llvm::Type *type);
  /// Keeps the old value where `guard`, if there is one, is false.
  void write(llvm::StringRef operand, llvm::Value *value, llvm::Value *guard);
  /// Of an operand such as `[$1+16]`.
  llvm::Value *address(llvm::StringRef operand);

  /// What the `asm` statement gives.
  llvm::Value *result();

private:
  llvm::Value **find(llvm::StringRef name);
  llvm::Value *literal(llvm::StringRef text, llvm::Type *type);

  Call &call_;
  /// Null for a register that has not been written.
  std::vector<llvm::StringMap<llvm::Value *>> scopes_;
};

} // namespace lockstep::frontend

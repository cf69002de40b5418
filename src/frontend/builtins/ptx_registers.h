#pragma once

#include "frontend/builtins/call.h"

namespace lockstep::frontend {

/// The values of the operands and registers of one piece of inline PTX, as it is walked through.
class PtxRegisters {
public:
  /// Code that branches keeps its registers `inVariables`, which are promoted afterwards.
  PtxRegisters(Call &call, bool inVariables);

  void openBlock() { scopes_.emplace_back(); }
  void closeBlock();
  /// `r<2>` declares `r0` and `r1`.
  void declare(llvm::StringRef name, bool isPredicate);
  [[nodiscard]] bool isPredicate(llvm::StringRef operand);

  /// A register, a literal or a negated predicate. Without a type, a register as it was written.
  llvm::Value *read(llvm::StringRef operand, llvm::Type *type);
  /// Keeps the old value where `guard`, if there is one, is false.
  void write(llvm::StringRef operand, llvm::Value *value, llvm::Value *guard);
  /// Of an operand such as `[$1+16]`.
  llvm::Value *address(llvm::StringRef operand, bool isShared);

  /// What the `asm` statement gives.
  llvm::Value *result();

private:
  struct Register {
    /// Null until it is written.
    llvm::Value *value = nullptr;
    /// Holds the value instead, if it is there.
    llvm::AllocaInst *variable = nullptr;
    bool isPredicate = false;
  };

  Register makeRegister(llvm::Type *type);
  Register *find(llvm::StringRef name);
  llvm::Value *literal(llvm::StringRef text, llvm::Type *type);

  Call &call_;
  bool inVariables_;
  std::vector<llvm::StringMap<Register>> scopes_;
};

} // namespace lockstep::frontend

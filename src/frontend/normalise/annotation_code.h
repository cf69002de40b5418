#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <vector>

namespace lockstep::frontend {

/// Empty for anything but a direct call.
[[nodiscard]] llvm::StringRef calleeName(const llvm::Value &value);

/// The code that evaluates an annotation, or a part of one, between two marking calls. In Clang's
/// untouched output it shares nothing but variables with the code around it, so it can be copied to
/// any other place in its function.
class AnnotationCode {
public:
  /// Puts the code in blocks of its own.
  AnnotationCode(llvm::CallInst &first, llvm::CallInst &last);

  [[nodiscard]] llvm::CallInst &last() const { return *last_; }
  /// The jump into the code.
  [[nodiscard]] llvm::Instruction &entrance() const;
  [[nodiscard]] std::vector<llvm::Instruction *> instructions() const;
  /// The variables of the source that it names.
  [[nodiscard]] std::vector<llvm::AllocaInst *> variables() const;

  /// `copies` may name values to use in place of others, and gets the copy of each instruction.
  void copyBefore(llvm::Instruction &place, llvm::ValueToValueMapTy &copies) const;
  void erase() const;

private:
  [[nodiscard]] std::vector<llvm::BasicBlock *> blocks() const;

  llvm::CallInst *first_;
  llvm::CallInst *last_;
};

} // namespace lockstep::frontend

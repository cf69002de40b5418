#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class Constant;
class Value;
} // namespace llvm

namespace lockstep::frontend {

/// Computes the integers that follow from supposing some values. A pointer is supposed as an I64.
class Evaluator {
public:
  void suppose(llvm::Value *value, llvm::Constant *constant) { known_[value] = constant; }
  /// Null if the value rests on anything else.
  llvm::Constant *operator()(llvm::Value *value, unsigned depth = 0);

private:
  llvm::DenseMap<llvm::Value *, llvm::Constant *> known_;
};

} // namespace lockstep::frontend

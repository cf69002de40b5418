#include "frontend/builtins/ptx.h"

#include <llvm/IR/InlineAsm.h>

namespace lockstep::frontend {

llvm::Value *expandPtx(Call &call) {
  const llvm::StringRef text =
      llvm::cast<llvm::InlineAsm>(call.site().getCalledOperand())->getAsmString();
  throw Unmodelled{"inline assembly '" + text.trim().split(' ').first.str() + "'"};
}

} // namespace lockstep::frontend

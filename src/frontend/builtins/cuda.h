#pragma once

#include "frontend/builtins/call.h"

/// What CUDA's built-ins and its inline PTX share.
namespace lockstep::frontend {

llvm::Value *joinWords(Call &c, llvm::Value *high, llvm::Value *low);

/// By its name in PTX without the percent sign, such as `tid.x`.
llvm::Value *specialRegister(Call &c, llvm::StringRef name, llvm::Type *type);

/// In these two a null mask means the form without `_sync`. Modes are spelled as in PTX.
/// A shuffle gives the value, and whether its source lane was in range.
std::pair<llvm::Value *, llvm::Value *> shuffle(Call &c, llvm::StringRef mode, llvm::Value *mask,
                                                llvm::Value *value, llvm::Value *lane,
                                                llvm::Value *limits);
llvm::Value *vote(Call &c, llvm::StringRef mode, llvm::Value *mask, llvm::Value *predicate);
llvm::Value *activeMask(Call &c);

llvm::Value *textureFetch(Call &c, const llvm::Twine &note, llvm::Type *type,
                          Call::Values operands);
llvm::Value *surfaceAddress(Call &c, llvm::Value *handle, llvm::Value *xBytes, llvm::Value *y,
                            llvm::Value *z);

} // namespace lockstep::frontend

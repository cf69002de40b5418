#pragma once

namespace llvm {
class Function;
class Type;
class Value;
} // namespace llvm

namespace lockstep::frontend {

/// If the object holds flags or counters that the kernel polls and only ever raises: their type.
/// Null if it may lower them, or tests them in a way that may tell one launch from the next.
[[nodiscard]] llvm::Type *raisedSignalIn(llvm::Function &function, const llvm::Value &object);

} // namespace lockstep::frontend

#pragma once

#include "ir/kernel.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace llvm {
class GlobalValue;
class GlobalVariable;
} // namespace llvm

namespace lockstep::frontend {

struct InitialValue {
  std::vector<std::uint8_t> bytes;
  std::vector<ir::Object::InitialPointer> pointers;
};

/// Of a variable that has an initialiser. Throws InputError for an address that is not a variable's
/// or a function's plus a constant.
[[nodiscard]] InitialValue
initialValueOf(const llvm::GlobalVariable &variable,
               llvm::function_ref<ir::ObjectId(const llvm::GlobalValue &)> objectOf);

} // namespace lockstep::frontend

#pragma once

#include "ir/instruction.h"

#include <set>

namespace llvm {
class Function;
} // namespace llvm

namespace lockstep::frontend {

/// The arguments' objects that a normalised function uses, and where nothing that it reads from
/// memory decides which element it accesses or how long it goes on.
[[nodiscard]] std::set<ir::ObjectId> objectsIndexedWithoutData(llvm::Function &function);

} // namespace lockstep::frontend

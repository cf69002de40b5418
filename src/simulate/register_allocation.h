#pragma once

#include "ir/kernel.h"

#include <cstdint>
#include <vector>

namespace lockstep::simulate {

using Register = std::uint32_t;
/// Holds zero, and stands in for absent operands.
inline constexpr Register zeroRegister = 0;

/// Whether a thread has the op's value from its start.
[[nodiscard]] constexpr bool isPreset(ir::Op op) {
  return (op <= ir::Op::GlobalOffset && op != ir::Op::Phi) || op == ir::Op::WorkDimensions ||
         op == ir::Op::SubGroupSize;
}

struct Allocation {
  /// By value. A result never shares a register with one of its operands.
  std::vector<Register> registerOf;
  /// One value for each register that is set before the thread starts.
  std::vector<ir::ValueId> presets;
  Register count = 1;
};

/// Lets values that are never live together share a register, which keeps a group's registers in
/// the cache and a huge kernel's in memory.
[[nodiscard]] Allocation allocateRegisters(const ir::Kernel &kernel);

} // namespace lockstep::simulate

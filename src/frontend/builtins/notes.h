#pragma once

#include "ir/instruction.h"

#include <string_view>

namespace lockstep::frontend {

/// The note of the `Op::Opaque` that makes a weak compare-exchange fail though the values are
/// equal.
inline constexpr std::string_view spuriousFailureNote =
    "a spurious failure of 'atomic_compare_exchange_weak'";

/// Whether it is a compare-exchange that is only a relaxed read where it fails. Such an atomic is
/// marked `pure`.
[[nodiscard]] inline bool failsRelaxed(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Atomic && instruction.pure;
}

/// Whether it is a barrier of the whole group that threads may reach at different places, as PTX's
/// `barrier.sync`. Those with the same immediate are one barrier.
[[nodiscard]] inline bool isUnalignedBarrier(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Barrier && instruction.immediate != 0;
}

} // namespace lockstep::frontend

#pragma once

#include "ir/instruction.h"

#include <string_view>

namespace lockstep::frontend {

/// The immediate of an `Op::Mul`. OpenCL defines `mul24` only for factors that fit in 24 bits, so a
/// wider one is treated as a signed overflow is.
enum class Factors : std::uint8_t { Any, Signed24, Unsigned24 };

/// On a multiplication: its `Factors`, until translation.
inline constexpr std::string_view factorsMark = "lockstep.factors";

[[nodiscard]] inline bool hasNarrowFactors(const ir::Instruction &instruction) {
  return instruction.op == ir::Op::Mul &&
         static_cast<Factors>(instruction.immediate) != Factors::Any;
}

/// How many values a narrow factor may have, from `leastFactor` on.
inline constexpr std::int64_t narrowFactors = 1 << 24;

[[nodiscard]] inline std::int64_t leastFactor(const ir::Instruction &product) {
  return static_cast<Factors>(product.immediate) == Factors::Signed24 ? -narrowFactors / 2 : 0;
}

} // namespace lockstep::frontend

#pragma once

#include "ir/kernel.h"

namespace lockstep::ir {

/// An unsigned 32-bit index that is at most this far below 2^32 is taken to have wrapped below
/// zero.
inline constexpr std::uint64_t deepestWrap = 1U << 24U;

/// In bytes: the length that a witness gives a buffer of unknown length, so that such an index
/// leaves it.
inline constexpr std::uint64_t lengthBelowWraps = (std::uint64_t{1} << 32U) - deepestWrap - 1;

/// The bytes an element, if an access's pointer into the object is moved by an unsigned 32-bit
/// index.
[[nodiscard]] inline std::optional<std::uint64_t>
strideOfUnsignedIndex(const Kernel &kernel, ValueId access, ObjectId object) {
  for (const ValueId operand : kernel[access].operands) {
    std::optional<std::uint64_t> stride;
    const Instruction *step = &kernel[operand];
    for (; step->op == Op::PointerAdd; step = &kernel[step->operands[0]])
      if (const Instruction &index = kernel[step->operands[1]];
          index.op == Op::ZExt && kernel[index.operands[0]].type == Type::I32)
        stride = std::min(step->immediate, stride.value_or(step->immediate));
    if (stride && (step->op != Op::Address || step->immediate == object))
      return stride;
  }
  return std::nullopt;
}

} // namespace lockstep::ir

#pragma once

#include "ir/instruction.h"

namespace lockstep::ir {

/// The immediate of an `Op::CheckIndex` on a coordinate of an image whose size is not known. As an
/// index into a buffer of unknown length, it is a defect only if no open value keeps it from being
/// negative. The check is `pure` where another axis follows, so that the side is at most
/// 2^`imageCoordinateBits`.
inline constexpr std::uint64_t unknownSide = std::uint64_t{1} << 63U;

[[nodiscard]] inline bool checksCoordinate(const Instruction &instruction) {
  return instruction.op == Op::CheckIndex && instruction.immediate == unknownSide;
}

} // namespace lockstep::ir

#pragma once

#include "ir/instruction.h"
#include "ir/math_function.h"
#include "simulate/bits.h"

#include <bit>

namespace lockstep::simulate {

[[nodiscard]] inline float asFloat(Bits bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}
[[nodiscard]] inline Bits floatBits(float value) { return std::bit_cast<std::uint32_t>(value); }

/// These give what casts of `_Float16` do, which are slow calls on most hosts.
[[nodiscard]] double fromHalfBits(Bits bits);
[[nodiscard]] Bits halfBits(double value);

/// Exact for each float type.
[[nodiscard]] inline double toDouble(ir::Type type, Bits bits) {
  if (type == ir::Type::F32)
    return asFloat(bits);
  if (type == ir::Type::F64)
    return std::bit_cast<double>(bits);
  return fromHalfBits(bits);
}

/// Rounds to nearest.
template <class Real>
[[nodiscard]] Bits fromReal(ir::Type type, Real value) {
  if (type == ir::Type::F32)
    return floatBits(static_cast<float>(value));
  if (type == ir::Type::F64)
    return std::bit_cast<Bits>(static_cast<double>(value));
  // Only a `long double` may round twice on its way through a `double`.
  if (const auto narrowed = static_cast<double>(value); narrowed == value)
    return halfBits(narrowed);
  return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

/// A `long double` holds every 64-bit integer, so that a conversion rounds only once.
[[nodiscard]] Bits roundToFloat(ir::Type type, long double exact, ir::Rounding rounding);
/// Saturates, and gives 0 for a NaN.
[[nodiscard]] Bits roundToInteger(ir::Type type, bool isSigned, double value,
                                  ir::Rounding rounding);

/// `type` is that of the first operand.
[[nodiscard]] Bits applyMath(ir::MathFunction function, ir::Type type, Bits a, Bits b, Bits c);
/// Whether every device gives what `applyMath` does.
[[nodiscard]] bool isExact(ir::MathFunction function, ir::Type type, Bits a, Bits b);

} // namespace lockstep::simulate

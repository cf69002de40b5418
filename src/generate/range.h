#pragma once

#include "launch/scalar.h"

#include <algorithm>

namespace lockstep::generate {

using launch::Scalar;
using launch::Type;
using Wide = __int128;

/// The values that an integer, or each lane of a vector, may have.
struct Range {
  Wide low = 0;
  Wide high = 0;

  [[nodiscard]] bool holds(Range other) const { return low <= other.low && other.high <= high; }
  [[nodiscard]] Wide magnitude() const { return std::max(-low, high); }
  [[nodiscard]] Range with(Range other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

[[nodiscard]] inline unsigned widthOf(Scalar scalar) { return 8 * launch::bytesOf(scalar); }

[[nodiscard]] inline Range rangeOf(Scalar scalar) {
  const Wide values = Wide{1} << widthOf(scalar);
  return launch::isSigned(scalar) ? Range{-values / 2, values / 2 - 1} : Range{0, values - 1};
}

[[nodiscard]] inline Scalar integerOf(unsigned width, bool isSigned) {
  using enum Scalar;
  switch (width) {
  case 8: return isSigned ? Char : UChar;
  case 16: return isSigned ? Short : UShort;
  case 32: return isSigned ? Int : UInt;
  default: return isSigned ? Long : ULong;
  }
}

[[nodiscard]] inline Type withSign(Type type, bool isSigned) {
  return {integerOf(widthOf(type.scalar), isSigned), type.lanes};
}

/// The type in which an operator computes.
[[nodiscard]] inline Type promoted(Type type) {
  return type.lanes == 1 && widthOf(type.scalar) < 32 ? Type{Scalar::Int} : type;
}

} // namespace lockstep::generate

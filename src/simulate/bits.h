#pragma once

#include <cstdint>

namespace lockstep::simulate {

/// A scalar of any type, zero-extended.
using Bits = std::uint64_t;

[[nodiscard]] constexpr Bits lowMask(unsigned width) {
  return width >= 64 ? ~Bits{0} : (Bits{1} << width) - 1;
}

/// The width is from 1 to 64.
[[nodiscard]] constexpr std::int64_t signExtend(Bits bits, unsigned width) {
  return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
}

/// SplitMix64's finaliser.
[[nodiscard]] constexpr Bits scramble(Bits bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

} // namespace lockstep::simulate

#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace lockstep::prove {

using Int = __int128;

/// A bound of this size stands for no bound.
inline constexpr Int infinity = Int{1} << 120;
/// No constant or coefficient is larger, so sums of them cannot overflow `Int`.
inline constexpr Int largestConstant = Int{1} << 110;

/// A number or a term outgrew the prover's limits.
class TooComplex : public std::runtime_error {
public:
  TooComplex() : std::runtime_error("a number is too large to reason about") {}
};

[[nodiscard]] constexpr Int twoTo(unsigned exponent) { return Int{1} << exponent; }
[[nodiscard]] constexpr Int magnitude(Int a) { return a < 0 ? -a : a; }
[[nodiscard]] constexpr bool isPowerOfTwo(Int a) { return a > 0 && (a & (a - 1)) == 0; }
/// These three take a positive divisor.
[[nodiscard]] constexpr Int floorDivide(Int a, Int b) { return a / b - (a % b < 0 ? 1 : 0); }
[[nodiscard]] constexpr Int ceilDivide(Int a, Int b) { return -floorDivide(-a, b); }
[[nodiscard]] constexpr Int floorModulo(Int a, Int b) { return a - b * floorDivide(a, b); }

[[nodiscard]] Int greatestCommonDivisor(Int a, Int b);
/// The number of bits in a non-negative number.
[[nodiscard]] unsigned bitLength(Int a);
[[nodiscard]] std::string toString(Int a);

// What is defined here is most of the work of a proof.

[[nodiscard]] inline Int saturatingProduct(Int a, Int b) {
  if (const auto x = static_cast<std::int64_t>(a), y = static_cast<std::int64_t>(b);
      x == a && y == b)
    return std::clamp(Int{x} * y, -infinity, infinity);
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? infinity : -infinity;
  return std::clamp(product, -infinity, infinity);
}

/// Throws TooComplex past `largestConstant`.
[[nodiscard]] inline Int exactProduct(Int a, Int b) {
  const Int product = b == 1 ? a : saturatingProduct(a, b);
  if (magnitude(product) > largestConstant)
    throw TooComplex();
  return product;
}

/// The integers from `lo` to `hi`, both included.
struct Range {
  Int lo = -infinity;
  Int hi = infinity;

  [[nodiscard]] static Range only(Int value) { return {value, value}; }
  /// Weakens bounds that are too large to hold, so that only "no bound" is ever infinite.
  [[nodiscard]] static Range clamped(Int least, Int most) {
    return {std::clamp(least, -infinity, infinity / 2), std::clamp(most, -infinity / 2, infinity)};
  }
  [[nodiscard]] static Range ofSigned(unsigned bits) {
    return {-twoTo(bits - 1), twoTo(bits - 1) - 1};
  }
  [[nodiscard]] static Range ofUnsigned(unsigned bits) { return {0, twoTo(bits) - 1}; }
  [[nodiscard]] static Range ofType(unsigned bits, bool isSigned) {
    return isSigned ? ofSigned(bits) : ofUnsigned(bits);
  }

  [[nodiscard]] bool empty() const { return lo > hi; }
  [[nodiscard]] bool finite() const { return lo > -infinity && hi < infinity; }
  [[nodiscard]] bool contains(Int value) const { return lo <= value && value <= hi; }
  [[nodiscard]] bool within(const Range &outer) const { return outer.lo <= lo && hi <= outer.hi; }
  [[nodiscard]] Range meet(const Range &other) const {
    return {std::max(lo, other.lo), std::min(hi, other.hi)};
  }
  [[nodiscard]] Range join(const Range &other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi)};
  }

  friend bool operator==(const Range &, const Range &) = default;
};

[[nodiscard]] inline Range operator+(const Range &a, const Range &b) {
  return Range::clamped(a.lo <= -infinity || b.lo <= -infinity ? -infinity : a.lo + b.lo,
                        a.hi >= infinity || b.hi >= infinity ? infinity : a.hi + b.hi);
}

[[nodiscard]] inline Range operator*(const Range &a, Int scale) {
  if (scale == 1 || scale == -1)
    return scale == 1 ? Range::clamped(a.lo, a.hi) : Range::clamped(-a.hi, -a.lo);
  const Int first = saturatingProduct(a.lo, scale);
  const Int last = saturatingProduct(a.hi, scale);
  return Range::clamped(std::min(first, last), std::max(first, last));
}

[[nodiscard]] Range operator-(const Range &a, const Range &b);
[[nodiscard]] Range operator*(const Range &a, const Range &b);
/// These follow the terms of the same names: a divisor below 1 counts as 1.
[[nodiscard]] Range quotient(const Range &a, const Range &divisor);
[[nodiscard]] Range remainder(const Range &a, const Range &divisor);
[[nodiscard]] Range powerOfTwo(const Range &exponent);
[[nodiscard]] Range bitAnd(const Range &a, const Range &b);
/// Holds the result of any bitwise operation on the two.
[[nodiscard]] Range bitwiseHull(const Range &a, const Range &b);

} // namespace lockstep::prove

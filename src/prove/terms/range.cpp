#include "prove/terms/range.h"

#include <bit>
#include <cstdint>
#include <format>
#include <numeric>
#include <utility>

namespace lockstep::prove {
namespace {

/// Weakens bounds that are too large to hold, so that only "no bound" is ever infinite.
Range clamped(Int lo, Int hi) {
  return {std::clamp(lo, -infinity, infinity / 2), std::clamp(hi, -infinity / 2, infinity)};
}

Range atLeastOne(const Range &divisor) {
  return {std::max<Int>(divisor.lo, 1), std::max<Int>(divisor.hi, 1)};
}

} // namespace

Int greatestCommonDivisor(Int a, Int b) {
  a = magnitude(a);
  b = magnitude(b);
  while (((a | b) >> 64) != 0 && b != 0)
    a = std::exchange(b, a % b);
  return b == 0 ? a : Int{std::gcd(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b))};
}

unsigned bitLength(Int a) {
  const auto high = static_cast<std::uint64_t>(a >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<std::uint64_t>(a));
}

Int saturatingProduct(Int a, Int b) {
  if (const auto x = static_cast<std::int64_t>(a), y = static_cast<std::int64_t>(b);
      x == a && y == b)
    return std::clamp(Int{x} * y, -infinity, infinity);
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? infinity : -infinity;
  return std::clamp(product, -infinity, infinity);
}

Int exactProduct(Int a, Int b) {
  const Int product = saturatingProduct(a, b);
  if (magnitude(product) > largestConstant)
    throw TooComplex();
  return product;
}

std::string toString(Int a) { return std::format("{}", a); }

Range operator+(const Range &a, const Range &b) {
  return clamped(a.lo <= -infinity || b.lo <= -infinity ? -infinity : a.lo + b.lo,
                 a.hi >= infinity || b.hi >= infinity ? infinity : a.hi + b.hi);
}

Range operator-(const Range &a, const Range &b) { return a + Range{-b.hi, -b.lo}; }

Range operator*(const Range &a, const Range &b) {
  if (b.lo == 1 && b.hi == 1)
    return clamped(a.lo, a.hi);
  if (b.lo == b.hi || (a.lo >= 0 && b.lo >= 0)) {
    const Int first = saturatingProduct(a.lo, b.lo);
    const Int last = saturatingProduct(a.hi, b.hi);
    return clamped(std::min(first, last), std::max(first, last));
  }
  const auto [lo, hi] = std::minmax({saturatingProduct(a.lo, b.lo), saturatingProduct(a.lo, b.hi),
                                     saturatingProduct(a.hi, b.lo), saturatingProduct(a.hi, b.hi)});
  return clamped(lo, hi);
}

Range quotient(const Range &a, const Range &divisor) {
  const Range by = atLeastOne(divisor);
  return {a.lo <= -infinity ? -infinity : floorDivide(a.lo, a.lo < 0 ? by.lo : by.hi),
          a.hi >= infinity ? infinity : floorDivide(a.hi, a.hi < 0 ? by.hi : by.lo)};
}

Range remainder(const Range &a, const Range &divisor) {
  const Range by = atLeastOne(divisor);
  const Int largest = by.hi >= infinity ? infinity : by.hi - 1;
  return {0, a.lo >= 0 ? std::min(a.hi, largest) : largest};
}

Range powerOfTwo(const Range &exponent) {
  const auto power = [](Int e) { return twoTo(static_cast<unsigned>(std::clamp<Int>(e, 0, 64))); };
  return {power(exponent.lo), power(exponent.hi)};
}

Range bitwiseHull(const Range &a, const Range &b) {
  const Range both = a.join(b);
  if (!both.finite())
    return {both.lo >= 0 ? 0 : -infinity, infinity};
  const Int span = twoTo(bitLength(std::max({both.hi, -both.lo - 1, Int{0}})));
  return clamped(both.lo >= 0 ? 0 : -span, span - 1);
}

Range bitAnd(const Range &a, const Range &b) {
  Range result = bitwiseHull(a, b);
  for (const Range &operand : {a, b})
    if (operand.lo >= 0)
      result = result.meet({0, operand.hi});
  return result;
}

} // namespace lockstep::prove

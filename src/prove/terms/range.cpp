#include "prove/terms/range.h"

#include <bit>
#include <cstdint>
#include <format>
#include <numeric>
#include <utility>

namespace lockstep::prove {
namespace {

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

std::string toString(Int a) { return std::format("{}", a); }

Range operator-(const Range &a, const Range &b) { return a + Range{-b.hi, -b.lo}; }

Range operator*(const Range &a, const Range &b) {
  if (b.lo == b.hi)
    return a * b.lo;
  if (a.lo >= 0 && b.lo >= 0)
    return Range::clamped(saturatingProduct(a.lo, b.lo), saturatingProduct(a.hi, b.hi));
  const auto [lo, hi] = std::minmax({saturatingProduct(a.lo, b.lo), saturatingProduct(a.lo, b.hi),
                                     saturatingProduct(a.hi, b.lo), saturatingProduct(a.hi, b.hi)});
  return Range::clamped(lo, hi);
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
  return Range::clamped(both.lo >= 0 ? 0 : -span, span - 1);
}

Range bitAnd(const Range &a, const Range &b) {
  Range result = bitwiseHull(a, b);
  for (const Range &operand : {a, b})
    if (operand.lo >= 0)
      result = result.meet({0, operand.hi});
  return result;
}

} // namespace lockstep::prove

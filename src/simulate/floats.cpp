#include "simulate/floats.h"

#include "simulate/library/special_functions.h"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace lockstep::simulate {
namespace {

using ir::MathFunction;
using ir::Rounding;

static_assert(std::numeric_limits<long double>::digits >= 64);

constexpr long double pi = std::numbers::pi_v<long double>;
constexpr long double rootOfTwo = std::numbers::sqrt2_v<long double>;
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

Bits signBit(ir::Type type) { return Bits{1} << (ir::bitsOf(type) - 1); }
double twoTo(int exponent) {
  return std::bit_cast<double>(static_cast<Bits>(exponent + 1023) << 52);
}
Bits intBits(int value) { return static_cast<std::uint32_t>(value); }

/// The neighbour of a float in the given direction.
Bits neighbour(ir::Type type, Bits bits, bool upward) {
  const Bits sign = signBit(type);
  if ((bits & ~sign) == 0)
    return upward ? 1 : sign | 1;
  return ((bits & sign) == 0) == upward ? bits + 1 : bits - 1;
}

/// The accesses to `volatile` keep the operation between the changes of mode.
template <class Real>
Bits applyDirected(MathFunction function, ir::Type type, Real a, Real b, Real c) {
  using enum MathFunction;
  const MathFunction first = function <= SqrtDown
                                 ? SqrtTowardZero
                                 : (function <= DivideDown ? DivideTowardZero : FmaTowardZero);
  constexpr std::array modes{FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  const volatile Real x = a;
  std::fesetround(modes.at(std::to_underlying(function) - std::to_underlying(first)));
  const volatile Real result = first == SqrtTowardZero
                                   ? std::sqrt(x)
                                   : (first == DivideTowardZero ? x / b : std::fma(x, b, c));
  std::fesetround(FE_TONEAREST);
  return fromReal(type, result);
}

/// A NaN gives way to a number, and -0 is below +0.
Bits extremum(bool larger, Bits a, Bits b, double x, double y) {
  if (std::isunordered(x, y))
    return std::isnan(x) ? b : a;
  if (x == y)
    return larger ? a & b : a | b;
  return (x > y) == larger ? a : b;
}

double powR(double x, double y) {
  const bool hasNoLimit = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  return x < 0 || std::isunordered(x, y) || hasNoLimit ? notANumber : std::pow(std::fabs(x), y);
}

/// An infinity outweighs a NaN.
long double norm(long double x, long double y, long double z) {
  return std::hypot(std::hypot(x, y), z);
}

int gammaSign(double x) {
  if (x > 0 || std::isnan(x))
    return 1;
  if (x == std::floor(x))
    return 0;
  return std::fmod(std::floor(x), 2.0) == 0 ? 1 : -1;
}

/// OpenCL asks for seven bits of the quotient, and C's remquo promises only three.
int remquoQuotient(double x, double y) {
  const long double divisor = std::fabs(y);
  const long double quotient = std::fmod<long double>(std::fabs(x), 128 * divisor) / divisor;
  if (!std::isfinite(quotient))
    return 0;
  const int low = static_cast<int>(std::nearbyint(quotient)) % 128;
  return std::signbit(x) == std::signbit(y) ? low : -low;
}

int exponentOf(double x) {
  int exponent = 0;
  if (std::isfinite(x))
    std::frexp(x, &exponent);
  return exponent;
}

/// For the functions that C lacks, or whose `double` form is less precise than OpenCL asks.
long double applyWideUnary(MathFunction function, long double x) {
  using enum MathFunction;
  switch (function) {
  case Cbrt: return std::cbrt(x);
  case Rcbrt: return 1 / std::cbrt(x);
  case SinPi: return special::sinPi(x);
  case CosPi: return special::cosPi(x);
  case TanPi: return special::sinPi(x) / special::cosPi(x);
  case AsinPi: return std::asin(x) / pi;
  case AcosPi: return std::acos(x) / pi;
  case AtanPi: return std::atan(x) / pi;
  case Tgamma: return std::tgamma(x);
  case Erfinv: return special::erfInverse(x);
  case Erfcinv: return special::erfcInverse(x);
  case Erfcx: return special::erfcScaled(x);
  case Normcdf: return std::erfc(-x / rootOfTwo) / 2;
  case Normcdfinv: return 0 - rootOfTwo * special::erfcInverse(2 * x);
  case BesselI0: return special::besselI(0, x);
  case BesselI1: return special::besselI(1, x);
  default: std::unreachable();
  }
}

double applyUnary(MathFunction function, double x) {
  using enum MathFunction;
  switch (function) {
  case Floor: return std::floor(x);
  case Ceil: return std::ceil(x);
  case Trunc: return std::trunc(x);
  case Rint: return std::nearbyint(x);
  case Round: return std::round(x);
  case Sqrt: return std::sqrt(x);
  case Rsqrt: return 1 / std::sqrt(x);
  case Exp: return std::exp(x);
  case Exp2: return std::exp2(x);
  case Exp10: return std::pow(10.0, x);
  case Expm1: return std::expm1(x);
  case Log: return std::log(x);
  case Log2: return std::log2(x);
  case Log10: return std::log10(x);
  case Log1p: return std::log1p(x);
  case Logb: return std::logb(x);
  case Sin: return std::sin(x);
  case Cos: return std::cos(x);
  case Tan: return std::tan(x);
  case Asin: return std::asin(x);
  case Acos: return std::acos(x);
  case Atan: return std::atan(x);
  case Sinh: return std::sinh(x);
  case Cosh: return std::cosh(x);
  case Tanh: return std::tanh(x);
  case Asinh: return std::asinh(x);
  case Acosh: return std::acosh(x);
  case Atanh: return std::atanh(x);

  case Erf: return std::erf(x);
  case Erfc: return std::erfc(x);
  case Lgamma: {
    int sign = 0; // The plain function would write it to a variable that all threads share.
    return ::lgamma_r(x, &sign);
  }
  case FrexpFraction: return std::ldexp(x, -exponentOf(x));
  default: return static_cast<double>(applyWideUnary(function, x));
  }
}

} // namespace

double fromHalfBits(Bits bits) {
  const Bits fraction = bits & 0x3ff;
  const int exponent = static_cast<int>(bits >> 10 & 0x1f);
  const double size =
      exponent == 0x1f
          ? std::bit_cast<double>(Bits{fraction == 0 ? 0xffeU : 0xfffU} << 51 | fraction << 42)
          : static_cast<double>(exponent == 0 ? 2 * fraction : fraction | 0x400) *
                twoTo(exponent - 25);
  return std::bit_cast<double>(std::bit_cast<Bits>(size) | (bits & 0x8000) << 48);
}

Bits halfBits(double value) {
  constexpr int lowestExponent = -14;
  const auto bits = std::bit_cast<Bits>(value);
  const Bits sign = bits >> 48 & 0x8000;
  if (!(std::fabs(value) < 65520))
    return sign | (std::isnan(value) ? 0x7e00 | (bits >> 42 & 0x3ff) : 0x7c00);
  const int exponent = std::max(static_cast<int>(bits >> 52 & 0x7ff) - 1023, lowestExponent);
  // The last place of this is that of the result, so adding it does the rounding.
  const double coarse = twoTo(exponent + 42);
  const Bits places = std::bit_cast<Bits>(std::fabs(value) + coarse) - std::bit_cast<Bits>(coarse);
  return sign | ((static_cast<Bits>(exponent - lowestExponent) << 10) + places);
}

Bits roundToFloat(ir::Type type, long double exact, Rounding rounding) {
  const Bits nearest = fromReal(type, exact);
  if (rounding == Rounding::Nearest)
    return nearest;
  const bool upward = rounding == Rounding::Up || (rounding == Rounding::TowardZero && exact < 0);
  const long double rounded = toDouble(type, nearest);
  return (upward ? rounded < exact : rounded > exact) ? neighbour(type, nearest, upward) : nearest;
}

Bits roundToInteger(ir::Type type, bool isSigned, double value, Rounding rounding) {
  if (std::isnan(value))
    return 0;
  switch (rounding) {
  case Rounding::Nearest: value = std::nearbyint(value); break;
  case Rounding::TowardZero: break; // The casts below do that.
  case Rounding::Up: value = std::ceil(value); break;
  case Rounding::Down: value = std::floor(value); break;
  }
  const unsigned magnitudeBits = ir::bitsOf(type) - (isSigned ? 1 : 0);
  const double limit = twoTo(static_cast<int>(magnitudeBits));
  if (value >= limit)
    return lowMask(magnitudeBits);
  if (!isSigned)
    return value <= 0 ? 0 : static_cast<Bits>(value);
  return static_cast<Bits>(static_cast<std::int64_t>(std::max(value, -limit))) &
         lowMask(ir::bitsOf(type));
}

Bits applyMath(MathFunction function, ir::Type type, Bits a, Bits b, Bits c) {
  using enum MathFunction;
  const double x = toDouble(type, a);
  const double y = toDouble(type, b);
  const auto n = static_cast<int>(signExtend(b, 32));
  const Bits sign = signBit(type);
  switch (function) {
  case Neg: return a ^ sign;
  case Fabs: return a & ~sign;
  case Copysign: return (a & ~sign) | (b & sign);
  case FrexpExponent: return intBits(exponentOf(x));
  case Ilogb: return intBits(std::isnan(x) ? std::numeric_limits<int>::max() : std::ilogb(x));
  case LgammaSign: return intBits(gammaSign(x));
  case RemquoQuotient: return intBits(remquoQuotient(x, y));
  case Fmin:
  case Fmax: return extremum(function == Fmax, a, b, x, y);
  case Fmod: return fromReal(type, std::fmod(x, y));
  case Remainder: return fromReal(type, std::remainder(x, y));
  case Pow: return fromReal(type, std::pow(x, y));
  case Atan2: return fromReal(type, std::atan2(x, y));
  case Powr: return fromReal(type, powR(x, y));
  case Atan2Pi: return fromReal(type, std::atan2(static_cast<long double>(x), y) / pi);
  case Hypot: return fromReal(type, std::hypot(x, y));
  case Fdim: return fromReal(type, std::fdim(x, y));
  case Nextafter:
    if (std::isunordered(x, y))
      return fromReal(type, notANumber);
    return x == y ? b : neighbour(type, a, y > x);
  case Ldexp: return fromReal(type, std::ldexp(x, n));
  case Pown: return fromReal(type, std::pow(x, n));
  case Rootn: return fromReal(type, special::rootN(x, n));
  case BesselJ: return fromReal(type, n < 0 ? notANumber : ::jnl(n, x));
  case BesselY: return fromReal(type, n < 0 ? notANumber : ::ynl(n, x));
  case Norm: return fromReal(type, norm(x, y, toDouble(type, c)));
  case ReciprocalNorm: return fromReal(type, 1 / norm(x, y, toDouble(type, c)));
  case SqrtTowardZero:
  case SqrtUp:
  case SqrtDown:
  case DivideTowardZero:
  case DivideUp:
  case DivideDown:
  case FmaTowardZero:
  case FmaUp:
  case FmaDown:
    return type == ir::Type::F32 ? applyDirected(function, type, asFloat(a), asFloat(b), asFloat(c))
                                 : applyDirected(function, type, x, y, toDouble(type, c));
  case Fma:
    if (type == ir::Type::F32)
      return floatBits(std::fma(asFloat(a), asFloat(b), asFloat(c)));
    return fromReal(type, std::fma(x, y, toDouble(type, c)));
  default: return fromReal(type, applyUnary(function, x));
  }
}

bool isExact(MathFunction function, ir::Type type, Bits a, Bits b) {
  using enum MathFunction;
  switch (function) {
  case Fmin:
  case Fmax: return a == b || toDouble(type, a) != toDouble(type, b); // Either zero may be chosen.
  case Neg:
  case Fabs:
  case Floor:
  case Ceil:
  case Trunc:
  case Rint:
  case Round:
  case Logb:
  case FrexpFraction:
  case FrexpExponent:
  case Fmod:
  case Remainder:
  case Copysign:
  case Fdim:
  case Nextafter:
  case Ldexp:
  case Fma: return true;
  default: return false;
  }
}

} // namespace lockstep::simulate

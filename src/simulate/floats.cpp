#include "simulate/floats.h"

#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace lockstep::simulate {
namespace {

using ir::MathFunction;
using ir::Rounding;

static_assert(std::numeric_limits<long double>::digits >= 64);

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

Bits signBit(ir::Type type) { return Bits{1} << (ir::bitsOf(type) - 1); }
Bits intBits(int value) { return static_cast<std::uint32_t>(value); }

/// The neighbour of a float in the given direction.
Bits neighbour(ir::Type type, Bits bits, bool upward) {
  const Bits sign = signBit(type);
  if ((bits & ~sign) == 0)
    return upward ? 1 : sign | 1;
  return ((bits & sign) == 0) == upward ? bits + 1 : bits - 1;
}

// Reducing the argument first keeps the zeros at whole and half numbers exact.
double sinPi(double x) {
  double reduced = std::remainder(x, 2.0);
  if (std::fabs(reduced) > 0.5)
    reduced = std::copysign(1.0, reduced) - reduced;
  return reduced == 0 ? std::copysign(0.0, x) : std::sin(std::numbers::pi * reduced);
}
double cosPi(double x) { return sinPi(0.5 - std::fabs(std::remainder(x, 2.0))); }

double rootN(double x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd))
    return notANumber;
  const auto root = static_cast<double>(std::pow<long double>(std::fabs(x), 1.0L / n));
  return odd ? std::copysign(root, x) : root;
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
  case Cbrt: return std::cbrt(x);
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
  case SinPi: return sinPi(x);
  case CosPi: return cosPi(x);
  case TanPi: return sinPi(x) / cosPi(x);
  case Erf: return std::erf(x);
  case Erfc: return std::erfc(x);
  case Tgamma: return std::tgamma(x);
  case Lgamma: return std::lgamma(x);
  case FrexpFraction: return std::ldexp(x, -exponentOf(x));
  default: std::unreachable();
  }
}

} // namespace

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
  case Rounding::TowardZero: value = std::trunc(value); break;
  case Rounding::Up: value = std::ceil(value); break;
  case Rounding::Down: value = std::floor(value); break;
  }
  const unsigned magnitudeBits = ir::bitsOf(type) - (isSigned ? 1 : 0);
  const double limit = std::ldexp(1.0, static_cast<int>(magnitudeBits));
  if (value >= limit)
    return lowMask(magnitudeBits);
  if (!isSigned)
    return value <= 0 ? 0 : static_cast<Bits>(value);
  return static_cast<Bits>(static_cast<std::int64_t>(std::fmax(value, -limit))) &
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
  case Ilogb: return intBits(std::ilogb(x));
  case LgammaSign: return intBits(std::signbit(std::tgamma(x)) ? -1 : 1);
  case RemquoQuotient: return intBits(remquoQuotient(x, y));
  case Fmin: return fromReal(type, std::fmin(x, y));
  case Fmax: return fromReal(type, std::fmax(x, y));
  case Fmod: return fromReal(type, std::fmod(x, y));
  case Remainder: return fromReal(type, std::remainder(x, y));
  case Pow: return fromReal(type, std::pow(x, y));
  case Atan2: return fromReal(type, std::atan2(x, y));
  case Hypot: return fromReal(type, std::hypot(x, y));
  case Fdim: return fromReal(type, std::fdim(x, y));
  case Nextafter:
    if (std::isunordered(x, y))
      return fromReal(type, notANumber);
    return x == y ? b : neighbour(type, a, y > x);
  case Ldexp: return fromReal(type, std::ldexp(x, n));
  case Pown: return fromReal(type, std::pow(x, n));
  case Rootn: return fromReal(type, rootN(x, n));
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

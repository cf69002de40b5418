#pragma once

#include <cstdint>

namespace lockstep::ir {

/// Functions of floats, as in C's <math.h> or OpenCL C. Operands and result have one float type
/// unless a comment says otherwise. The front end builds the rest of both libraries from these.
enum class MathFunction : std::uint8_t {
  // One operand.
  Neg,
  Fabs,
  Floor,
  Ceil,
  Trunc,
  Rint,
  Round,
  Sqrt,
  Rsqrt,
  Cbrt,
  Exp,
  Exp2,
  Exp10,
  Expm1,
  Log,
  Log2,
  Log10,
  Log1p,
  Logb,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  Acosh,
  Atanh,
  SinPi,
  CosPi,
  TanPi,
  Erf,
  Erfc,
  Tgamma,
  Lgamma,
  FrexpFraction,
  // One operand, to I32.
  FrexpExponent,
  Ilogb,
  LgammaSign,
  // Two operands.
  Fmin,
  Fmax,
  Fmod,
  Remainder,
  Pow,
  Atan2,
  Hypot,
  Copysign,
  Fdim,
  Nextafter,
  // Two operands, to I32.
  RemquoQuotient,
  // A float and an I32.
  Ldexp,
  Pown,
  Rootn,
  // Three operands.
  Fma,
};

} // namespace lockstep::ir

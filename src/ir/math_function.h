#pragma once

#include "ir/instruction.h"

#include <cstdint>
#include <utility>

namespace lockstep::ir {

/// Functions of floats, as in C's <math.h>, OpenCL C or CUDA. Operands and result have one float
/// type unless a comment says otherwise. The front end builds the rest of both libraries from
/// these.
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
  AsinPi,
  AcosPi,
  AtanPi,
  Rcbrt,
  Erfinv,
  Erfcinv,
  Erfcx,
  Normcdf,
  Normcdfinv,
  BesselI0,
  BesselI1,
  SqrtTowardZero,
  SqrtUp,
  SqrtDown,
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
  Powr,
  Atan2Pi,
  DivideTowardZero,
  DivideUp,
  DivideDown,
  Nextafter,
  // Two operands, to I32.
  RemquoQuotient,
  // A float and an I32.
  Ldexp,
  Pown,
  Rootn,
  BesselJ, ///< The integer is the order, and gives a NaN if it is negative.
  BesselY,
  // Three operands.
  Fma,
  FmaTowardZero,
  FmaUp,
  FmaDown,
  Norm, ///< The length of a vector.
  ReciprocalNorm,
};

/// Of the three forms of a function that start with `towardZero`, the one that rounds as asked,
/// which is not to nearest.
[[nodiscard]] constexpr MathFunction directed(MathFunction towardZero, Rounding rounding) {
  return static_cast<MathFunction>(std::to_underlying(towardZero) + std::to_underlying(rounding) -
                                   1);
}

} // namespace lockstep::ir

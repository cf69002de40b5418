#include "simulate/library/special_functions.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace lockstep::simulate::special {
namespace {

using Limits = std::numeric_limits<Real>;

constexpr Real inverseRootOfPi = std::numbers::inv_sqrtpi_v<Real>;

/// Newton's method, for a function on which it closes in from one side.
template <class Correction>
Real solve(Real guess, Correction correction) {
  constexpr int mostSteps = 40;
  for (int step = 0; step < mostSteps; ++step) {
    const Real change = correction(guess);
    guess += change;
    if (std::fabs(change) <= 0x1p-40L * std::fabs(guess))
      break;
  }
  return guess;
}

} // namespace

// Reducing the argument first keeps the zeros at whole and half numbers exact.
Real sinPi(Real x) {
  Real reduced = std::remainder(x, 2.0L);
  if (std::fabs(reduced) > 0.5L)
    reduced = std::copysign(1.0L, reduced) - reduced;
  return reduced == 0 ? std::copysign(0.0L, x) : std::sin(std::numbers::pi_v<Real> * reduced);
}

Real cosPi(Real x) { return sinPi(0.5L - std::fabs(std::remainder(x, 2.0L))); }

Real rootN(Real x, int n) {
  const bool odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !odd))
    return Limits::quiet_NaN();
  const Real root = std::pow(std::fabs(x), 1.0L / n);
  return odd ? std::copysign(root, x) : root;
}

Real erfInverse(Real y) {
  if (y == 0 || std::isnan(y))
    return y;
  if (std::fabs(y) > 0.5L)
    return std::copysign(erfcInverse(1 - std::fabs(y)), y);
  return solve(0,
               [y](Real x) { return (y - std::erf(x)) * std::exp(x * x) / 2 / inverseRootOfPi; });
}

Real erfcInverse(Real y) {
  if (!(y >= 0 && y <= 2))
    return Limits::quiet_NaN();
  if (y > 1.5L)
    return -erfcInverse(2 - y);
  if (y >= 0.5L)
    return erfInverse(1 - y);
  if (y == 0)
    return Limits::infinity();
  // The logarithm of erfc is concave, and below -x * x.
  return solve(std::sqrt(-std::log(y)), [y](Real x) {
    return std::log(std::erfc(x) / y) * erfcScaled(x) / 2 / inverseRootOfPi;
  });
}

Real erfcScaled(Real x) {
  if (!(x > 25))
    return std::exp(x * x) * std::erfc(x);
  Real sum = 1;
  for (int k = 12; k > 0; --k)
    sum = 1 - sum * (2 * k - 1) / (2 * x * x);
  return sum * inverseRootOfPi / x;
}

Real besselI(int order, Real x) {
  Real term = order == 0 ? 1 : x / 2;
  // No double holds the result from here on.
  if (!(std::fabs(x) < 720))
    return term * (std::isnan(x) ? x : Limits::infinity());
  Real sum = term;
  for (int k = 1; std::fabs(term) > Limits::epsilon() * std::fabs(sum); ++k) {
    term *= x * x / (4 * k * (k + order));
    sum += term;
  }
  return sum;
}

} // namespace lockstep::simulate::special

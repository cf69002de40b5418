#pragma once

/// The functions of OpenCL and CUDA that C lacks. The extra bits of a `long double` leave a result
/// right to about one unit in the last place of a `double`.
namespace lockstep::simulate::special {

using Real = long double;

[[nodiscard]] Real sinPi(Real x);
[[nodiscard]] Real cosPi(Real x);
[[nodiscard]] Real rootN(Real x, int n);
[[nodiscard]] Real erfInverse(Real y);
[[nodiscard]] Real erfcInverse(Real y);
/// exp(x * x) * erfc(x)
[[nodiscard]] Real erfcScaled(Real x);
/// The modified Bessel function of the first kind, of order 0 or 1.
[[nodiscard]] Real besselI(int order, Real x);

} // namespace lockstep::simulate::special

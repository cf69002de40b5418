#pragma once

#include "frontend/host/values/expr.h"

#include <optional>

namespace lockstep::frontend::host {

/// A floating-point value is an Unknown of its width. This knows which of them are constants,
/// integers or quotients of integers, as in `ceil(n / 256.0)`.
class Reals {
public:
  explicit Reals(Pool &pool) : pool_(pool) {}

  Expr constant(double value, Type type);
  Expr fromInteger(Expr integer, Type type);
  Expr convert(Expr real, Type type);
  /// Add, Sub, Mul or Div.
  Expr arithmetic(Kind kind, Expr a, Expr b);
  Expr round(Expr real, bool upward);
  Expr toInteger(Expr real, Type type);

private:
  /// The rounded quotient of two longs, wherever `isExact` holds.
  struct Ratio {
    Expr dividend = nullptr;
    Expr divisor = nullptr;
    Expr isExact = nullptr;
  };

  Expr fromRatio(const Ratio &ratio, Type type);
  Expr isSmall(Expr integer, Type type);
  [[nodiscard]] std::optional<double> constantOf(Expr real) const;
  [[nodiscard]] const Ratio *ratioOf(Expr real) const;

  Pool &pool_;
  ExprMap<double> constants_;
  ExprMap<Ratio> ratios_;
};

} // namespace lockstep::frontend::host

#pragma once

#include "frontend/host/values/expr.h"

#include <optional>

/// Hosts spare their kernels a division by `d` with a shift `s = ceil(log2(d))` and a multiplier
/// `m = 2^32 * (2^s - d) / d + 1`. Then `(mulhi(n, m) + n) >> s` is `n / d` for 32-bit `n`, where
/// the sum does not wrap (Granlund and Montgomery, 1994).
namespace lockstep::frontend::host {

/// The unsigned `d` from which these two were computed in that way, or null.
[[nodiscard]] Expr divisorBehind(Pool &pool, Expr multiplier, Expr shift);

} // namespace lockstep::frontend::host

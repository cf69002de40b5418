#pragma once

#include "frontend/host/values/expr.h"

namespace lockstep::frontend::host {

/// As C++, without the conversions between types of at least 32 bits that drop no bit.
[[nodiscard]] std::string toText(Expr expr, const std::function<std::string(Expr)> &nameOfLeaf);

} // namespace lockstep::frontend::host

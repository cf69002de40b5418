#pragma once

#include <string>

namespace lockstep {

/// The name in a C++ symbol, with its namespaces and template arguments but neither its parameters
/// nor its return type: `sum<float, 256>`. Any other text comes back as it is.
[[nodiscard]] std::string nameInSymbol(const std::string &symbol);

} // namespace lockstep

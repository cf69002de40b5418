#pragma once

#include "prove/terms/term.h"

#include <cstdint>
#include <vector>

namespace lockstep::prove {

/// Reads a table whose contents are known. `cell` is the same read as an unknown function of the
/// offset, which stands for whatever lies beside the entries.
[[nodiscard]] Term lookUp(const std::vector<std::uint8_t> &contents, Term cell);

} // namespace lockstep::prove

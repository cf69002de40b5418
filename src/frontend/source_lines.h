#pragma once

#include "ir/source.h"

#include <functional>

namespace lockstep::frontend {

/// Gives the places in the source for an address in a program or a library, the innermost first
/// where calls were inlined. With only a symbol table, there is one that names just the function.
using SourceLineFinder =
    std::function<std::vector<ir::Location>(const std::string &module, std::uint64_t address)>;

/// It reads each module's debug information once.
[[nodiscard]] SourceLineFinder makeSourceLineFinder();

} // namespace lockstep::frontend

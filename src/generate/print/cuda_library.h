#pragma once

#include <set>
#include <string>

namespace lockstep::generate {

/// The definitions in CUDA of these names, each with `ls_` before it, and of all that they use.
[[nodiscard]] std::string cudaDefinitionsOf(const std::set<std::string> &names);

} // namespace lockstep::generate

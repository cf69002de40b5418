#pragma once

#include <string>
#include <vector>

/// The headers that come with Lockstep, in `lib/lockstep` beside its `bin`. Each function throws
/// InputError if they are not there.
namespace lockstep::frontend {

[[nodiscard]] const std::string &clangHeaderFolder();
/// Those of CUDA, C++, Clang and C, in the order of the search.
[[nodiscard]] const std::vector<std::string> &cudaHeaderFolders();

} // namespace lockstep::frontend

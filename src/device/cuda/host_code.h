#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::device::cuda {

/// Blanks what only the host uses in a source and its headers, so that NVRTC takes the rest, with
/// every line and column in place. What stays is each declaration that is marked for the device,
/// and the types, constants and `constexpr` functions that those name. `context` is further text
/// whose names count as used and whose macros count as defined.
void removeHostCode(const std::vector<std::string *> &texts, std::string_view context);

} // namespace lockstep::device::cuda

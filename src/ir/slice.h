#pragma once

#include "ir/kernel.h"

#include <vector>

namespace lockstep::ir {

/// By value: whether an address, a subscript or a loop's exit condition is computed from it.
[[nodiscard]] std::vector<bool> feedsAddressOrLoopBound(const Kernel &kernel);

[[nodiscard]] std::vector<bool> feedsLoopBound(const Kernel &kernel);

/// By value: as feedsAddressOrLoopBound, and by way of no mask, remainder or shift that throws most
/// of it away, as happens to a hash.
[[nodiscard]] std::vector<bool> isIndex(const Kernel &kernel);

/// By value: whether an address or a loop bound, or any branch, assertion or warp mask is computed
/// from it.
[[nodiscard]] std::vector<bool> feedsAnyDecision(const Kernel &kernel);

/// By value: whether an assertion is computed from it.
[[nodiscard]] std::vector<bool> feedsAssertion(const Kernel &kernel);

/// By value: whether the mask of a warp operation is computed from it.
[[nodiscard]] std::vector<bool> feedsWarpMask(const Kernel &kernel);

} // namespace lockstep::ir

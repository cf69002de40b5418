#pragma once

#include <string_view>

namespace lockstep::frontend {

/// The note of the `Op::Opaque` that makes a weak compare-exchange fail though the values are
/// equal.
inline constexpr std::string_view spuriousFailureNote =
    "a spurious failure of 'atomic_compare_exchange_weak'";

} // namespace lockstep::frontend

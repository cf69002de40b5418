#pragma once

#include <array>
#include <string_view>

namespace lockstep {

/// How options, files and reports spell each DefectKind, in the order of its declaration.
inline constexpr auto defectNames =
    std::to_array<std::string_view>({"race", "divergence", "out-of-bounds", "assertion", "overflow",
                                     "uninitialised", "misalignment", "division-by-zero"});

} // namespace lockstep

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep::report {

enum class Style : std::uint8_t { Strong, Good, Bad, Doubtful, Margin };

/// Makes any text safe for a terminal, and colours it if `colour` is set.
[[nodiscard]] std::string paint(Style style, std::string_view text, bool colour);

} // namespace lockstep::report

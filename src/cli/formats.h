#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace lockstep::cli {

enum class Format : std::uint8_t { Text, Json, Sarif, Junit, Html };

struct FormatInfo {
  std::string_view name;
  /// By which `--report` chooses it. Text goes only to stdout.
  std::string_view extension;
};

inline constexpr auto formatTable = std::to_array<FormatInfo>(
    {{"text", ""}, {"json", ".json"}, {"sarif", ".sarif"}, {"junit", ".xml"}, {"html", ".html"}});

[[nodiscard]] constexpr const FormatInfo &infoOf(Format format) {
  return formatTable.at(std::to_underlying(format));
}

} // namespace lockstep::cli

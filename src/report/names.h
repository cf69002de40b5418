#pragma once

#include "support/check_names.h"
#include "support/checks.h"
#include "verify/result.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>

namespace lockstep::report {

/// How options, text and JSON spell each enumerator, in the order of its declaration.
template <class Enum>
inline constexpr std::array<std::string_view, 0> names{};
template <>
inline constexpr auto names<DefectKind> = defectNames;
template <>
inline constexpr auto names<verify::Verdict> =
    std::to_array<std::string_view>({"verified", "defect", "unknown", "error"});
template <>
inline constexpr auto names<verify::Reason> =
    std::to_array<std::string_view>({"needs-precondition", "unsupported", "timeout", "unproved"});

template <class Enum>
concept NamedEnum = !names<Enum>.empty();

template <NamedEnum Enum>
[[nodiscard]] constexpr std::string_view nameOf(Enum value) {
  return names<Enum>.at(std::to_underlying(value));
}

template <NamedEnum Enum>
[[nodiscard]] constexpr std::optional<Enum> named(std::string_view name) {
  const auto found = std::ranges::find(names<Enum>, name);
  if (found == names<Enum>.end())
    return std::nullopt;
  return static_cast<Enum>(found - names<Enum>.begin());
}

/// The kind of that name, if `verify` looks for it.
[[nodiscard]] inline std::optional<DefectKind> provableKind(std::string_view name) {
  const auto kind = named<DefectKind>(name);
  return kind && Checks().has(*kind) ? kind : std::nullopt;
}

[[nodiscard]] inline auto namesOfProvableKinds() {
  return names<DefectKind> | std::views::take(Checks().kinds.size());
}

} // namespace lockstep::report

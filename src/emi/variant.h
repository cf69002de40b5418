#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace lockstep::emi {

/// The generated blocks are numbered from 0.
inline constexpr unsigned blockCount = 125;
/// It holds nothing, and so gives the output that all others must give.
inline constexpr unsigned emptyBlock = 999;

struct Variant {
  bool optimises = true;
  /// The block computes with the kernel's own variables.
  bool substitutes = true;
  unsigned block = emptyBlock;

  friend auto operator<=>(const Variant &, const Variant &) = default;
};

enum class Result : std::uint8_t {
  Okay,
  BadDiff,
  BadExitCode,
  BadTimeout,
  BadNoOutput,
  BadIdentifier,
  SkipRepeat,
};

inline constexpr auto resultNames =
    std::to_array<std::string_view>({"OKAY", "BAD_DIFF", "BAD_EXIT_CODE", "BAD_TIMEOUT",
                                     "BAD_NO_OUTPUT", "BAD_IDENTIFIER", "SKIP_REPEAT"});

[[nodiscard]] inline bool isBad(Result result) {
  return result != Result::Okay && result != Result::SkipRepeat;
}

struct Row {
  std::string benchmark;
  Variant variant;
  Result result = Result::Okay;
  /// What went wrong.
  std::string detail;
};

} // namespace lockstep::emi

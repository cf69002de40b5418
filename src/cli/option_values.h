#pragma once

#include "launch/launch.h"
#include "support/checks.h"
#include "support/error.h"
#include "support/shard.h"

#include <cstdint>

#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>

/// Readers of option values. Each throws InputError, whose message leaves out the option's name.
namespace lockstep::cli {

inline constexpr std::uint64_t largestSize = std::numeric_limits<std::int64_t>::max();

inline constexpr std::uint64_t mostJobs = 512;
inline constexpr const char *usualFindingsFolder = "lockstep-findings";

/// The default of `-j`.
[[nodiscard]] std::size_t usableCores();
[[nodiscard]] std::uint64_t parseInteger(std::string_view text, std::uint64_t least,
                                         std::uint64_t most);
/// Zero stands for the longest time.
[[nodiscard]] double parseSeconds(std::string_view text);
/// In seconds, from a number with `s`, `m`, `h`, `d` or no unit after it.
[[nodiscard]] double parseDuration(std::string_view text);
/// `2/8`
[[nodiscard]] Shard parseShard(std::string_view text);
/// `16,16` or `[16,16]`, with `*` for an open size. Dimensions that are left out are 1.
[[nodiscard]] launch::OpenDim3 parseSizes(std::string_view text);
[[nodiscard]] launch::Dim3 parseOffsets(std::string_view text);
[[nodiscard]] std::set<DefectKind> parseChecks(std::string_view text);
/// Adds `NAME=VALUE` to `values`.
void parseAssignment(std::string_view text, std::map<std::string, std::string> &values);
/// The size of a buffer.
[[nodiscard]] std::uint64_t parseBytes(std::string_view text);
/// Whether this is `0x` and one or more digits.
[[nodiscard]] bool isHexadecimal(std::string_view text);

} // namespace lockstep::cli

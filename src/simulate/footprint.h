#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace lockstep::simulate {

/// What a run met of one object.
struct Footprint {
  /// Its length, if it has one.
  std::optional<std::uint64_t> bytes;
  /// What each piece that was touched held at the start, by its offset. No two overlap.
  std::map<std::int64_t, std::vector<std::uint8_t>> pages;
};

} // namespace lockstep::simulate

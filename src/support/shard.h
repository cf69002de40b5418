#pragma once

#include <cstdint>

namespace lockstep {

/// One of several shares of numbered work. They may be counted from 0 or from 1.
struct Shard {
  std::uint64_t index = 1;
  std::uint64_t count = 1;

  [[nodiscard]] bool owns(std::uint64_t number) const { return number % count == index % count; }
};

} // namespace lockstep

#include "watch/area.h"

#include <algorithm>

namespace lockstep::watch {

std::vector<Range> Area::ranges() const {
  constexpr std::uint64_t mostRows = 1U << 14U;
  std::vector<Range> all;
  for (std::uint64_t row = 0; row < std::min(rows * slices, mostRows); ++row) {
    const std::uint64_t start = begin + (row / rows * slicePitch) + (row % rows * rowPitch);
    all.push_back({start, start + rowBytes});
  }
  return all;
}

std::optional<std::uint64_t> firstShared(std::span<const Range> one, std::span<const Range> other) {
  while (!one.empty() && !other.empty()) {
    const std::uint64_t begin = std::max(one.front().begin, other.front().begin);
    if (begin < std::min(one.front().end, other.front().end))
      return begin;
    std::span<const Range> &ended = one.front().end <= other.front().end ? one : other;
    ended = ended.subspan(1);
  }
  return std::nullopt;
}

} // namespace lockstep::watch

#pragma once

#include "launch/job.h"

#include <optional>
#include <span>

namespace lockstep::watch {

using launch::Range;

/// Bytes of a buffer or an image, in rows and slices.
struct Area {
  std::uint64_t begin = 0;
  std::uint64_t rowBytes = 0;
  std::uint64_t rows = 1;
  std::uint64_t rowPitch = 0;
  std::uint64_t slices = 1;
  std::uint64_t slicePitch = 0;

  [[nodiscard]] std::uint64_t end() const {
    return begin + ((slices - 1) * slicePitch) + ((rows - 1) * rowPitch) + rowBytes;
  }
  [[nodiscard]] bool mayOverlap(const Area &other) const {
    return begin < other.end() && other.begin < end();
  }
  /// Ascending. Of very many rows, only the first.
  [[nodiscard]] std::vector<Range> ranges() const;

  friend bool operator==(const Area &, const Area &) = default;
};

/// The first byte that two ascending lists share.
[[nodiscard]] std::optional<std::uint64_t> firstShared(std::span<const Range> one,
                                                       std::span<const Range> other);

} // namespace lockstep::watch

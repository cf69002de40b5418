#pragma once

#include "launch/outline.h"

#include <map>

namespace lockstep::emi {

/// Some bytes of a buffer that the host has read.
struct Chunk {
  launch::ElementLayout layout;
  /// In the buffer.
  std::uint64_t offset = 0;
  std::string data;
};

/// By a name for the buffer, each in the order of the reads.
using Outputs = std::map<std::string, std::vector<Chunk>>;

/// The first difference, in words. Padding does not count, and nor does what rounding can explain.
[[nodiscard]] std::optional<std::string> differenceOf(const Outputs &found,
                                                      const Outputs &expected);

} // namespace lockstep::emi

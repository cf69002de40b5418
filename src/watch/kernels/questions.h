#pragma once

#include "watch/kernels/workbench.h"

#include <set>

namespace lockstep::watch {

/// A launch that stands for some of its shape.
struct Question {
  const Launch *launch = nullptr;
  /// The values in which they differ, which a proof must leave open.
  std::set<std::size_t> open;
  /// How many launches that is.
  std::uint64_t count = 0;
  /// Those of them that were kept. A run tells of only one.
  std::vector<const Launch *> members;
};

/// For all of a shape's launches: each value that varies is open, and each buffer as short as it
/// ever was.
[[nodiscard]] Question questionForAll(const Shape &shape);

/// One for the launches that agree in all the values that steer the kernel, and in their lengths.
/// Those that the shape had no room for are among them only if they cannot differ in any such
/// thing.
[[nodiscard]] std::vector<Question> questionsForEach(const Shape &shape,
                                                     const std::vector<launch::Use> &uses);

} // namespace lockstep::watch

#pragma once

#include "generate/tree.h"

namespace lockstep::generate {

/// It changes whenever a seed gives another kernel than before.
inline constexpr unsigned generatorVersion = 1;

/// A kernel that is deterministic and free of undefined behaviour, whatever its buffers hold.
[[nodiscard]] Kernel generateKernel(std::uint64_t seed, const Wishes &wishes = {});

/// What a dead block in someone else's kernel may use.
struct Surroundings {
  /// An array of ints, each of which holds its own index.
  std::string deadArray;
  unsigned deadArrayLength = 2;
  std::vector<Variable> variables;
  Features features;
  /// Of the function. Absent where it returns what no block can make.
  std::optional<std::optional<Type>> result;
  bool isInLoop = false;
};

/// An `if` that no thread enters. Its own variables' names start with `emi_`.
[[nodiscard]] Statement generateDeadBlock(std::uint64_t seed, const Surroundings &surroundings);

} // namespace lockstep::generate

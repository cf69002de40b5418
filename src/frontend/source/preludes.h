#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lockstep::frontend {

/// A header from the folder `prelude`, built into the program. A null byte follows its text.
struct Prelude {
  std::string_view name;
  std::string_view text;
};

[[nodiscard]] std::span<const Prelude> preludes();

/// Where the compiler finds that header, in a folder that exists only in memory.
[[nodiscard]] std::string preludePath(std::string_view name);

} // namespace lockstep::frontend

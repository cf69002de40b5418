#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::cli {

struct CompilerFlags {
  /// Those that change what the source means, as the front end spells them.
  std::vector<std::string> kept;
  /// Those that are neither kept nor known to concern only warnings and optimisation.
  std::vector<std::string> unknown;
  /// From NVRTC's `-arch`. Empty if there is none.
  std::string arch;
};

/// Whether this flag takes the next word as its value.
[[nodiscard]] bool needsValue(std::string_view flag);

/// Splits at spaces that are not in double quotes. A backslash escapes only a quote, so that
/// Windows paths keep theirs. Throws InputError for an open quote.
[[nodiscard]] std::vector<std::string> wordsOfFlags(std::string_view line);

/// Sorts a line of flags that was written for Clang or for an OpenCL driver. Quotes keep spaces
/// within a flag. Throws InputError for an open quote or a missing value.
[[nodiscard]] CompilerFlags sortCompilerFlags(std::string_view line);
[[nodiscard]] CompilerFlags sortCompilerFlags(const std::vector<std::string> &words);

} // namespace lockstep::cli

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::project {

/// What a command line for nvcc, Clang or GCC says about the meaning of the source.
struct BuildFlags {
  /// As the front end spells them. None of them can make it run a program or write a file.
  std::vector<std::string> flags;
  /// As `sm_80`.
  std::vector<std::string> architectures;
  /// With `-x cu` or `-x cuda`.
  bool isCuda = false;
  /// The words that had no effect.
  std::vector<std::string> others;

  /// The default one if it is listed, or else the next newer, or else the newest. Empty if none is.
  [[nodiscard]] std::string architecture() const;
};

/// Splits a line as a POSIX shell does, without expanding anything. Throws InputError.
[[nodiscard]] std::vector<std::string> shellWords(std::string_view line);

/// Paths are taken from `folder`. Throws InputError for a missing value or response file.
[[nodiscard]] BuildFlags readBuildFlags(const std::vector<std::string> &words,
                                        const std::filesystem::path &folder);

} // namespace lockstep::project

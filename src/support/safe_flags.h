#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Flags come from files in a checkout, and compilers have many that load a plugin or write a file.
namespace lockstep {

/// The flags for Clang, in which a word that starts with a dash is never the value of another.
/// Throws InputError for any that could do more than say what the source means.
[[nodiscard]] std::vector<std::string> safeClangFlags(const std::vector<std::string> &words);

/// Whether a build option, other than one for macros and headers, is harmless to any driver.
[[nodiscard]] bool isSafeDriverOption(std::string_view word);

} // namespace lockstep

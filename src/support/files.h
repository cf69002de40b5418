#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// Empty unless this is a regular file of at most 1 GiB that can be read.
[[nodiscard]] std::optional<std::string> readFile(const std::filesystem::path &file);
/// Readers see the old contents or the new, never a part. Says whether that worked.
bool replaceFile(const std::filesystem::path &file, std::string_view contents);

[[nodiscard]] bool isPresent(const std::filesystem::path &path);
/// In lower case, with its dot.
[[nodiscard]] std::string extensionOf(const std::filesystem::path &path);
/// With no `.` or `..`, and with links resolved as far as the path exists.
[[nodiscard]] std::filesystem::path absolutePath(const std::filesystem::path &path);

/// Whether the absolute path of `file`, or of a folder above it, fits a pattern of the shell's
/// kind, in which `*` may stand for slashes too.
[[nodiscard]] bool matchesPath(const std::string &pattern, const std::filesystem::path &file);
/// The pattern that fits just this text.
[[nodiscard]] std::string literalPattern(std::string_view text);

inline constexpr std::size_t digestLength = 32;
/// 128 bits in hexadecimal.
[[nodiscard]] std::string digestOf(std::string_view bytes);

} // namespace lockstep

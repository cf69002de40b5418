#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

template <class Strings>
[[nodiscard]] std::string join(const Strings &parts, std::string_view by) {
  std::string joined;
  std::string_view separator;
  for (const auto &part : parts) {
    joined.append(separator).append(part);
    separator = by;
  }
  return joined;
}

/// Keeps empty parts, so the result is never empty.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string_view trim(std::string_view text);
/// Of ASCII letters.
[[nodiscard]] std::string lowerCase(std::string_view text);
[[nodiscard]] std::string_view withoutByteOrderMark(std::string_view text);
/// Shortens each path in the text to its last part.
[[nodiscard]] std::string withoutFolders(std::string_view text);
/// "1 kernel", "2 kernels".
[[nodiscard]] std::string countOf(std::size_t count, std::string_view noun);

} // namespace lockstep

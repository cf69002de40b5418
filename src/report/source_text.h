#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::report {

/// Makes any bytes safe for a terminal: tabs become spaces, and control characters other than the
/// line feed become U+FFFD, as does what is not UTF-8.
[[nodiscard]] std::string printable(std::string_view text);

/// Each byte that is not UTF-8 counts as one.
[[nodiscard]] std::size_t charactersIn(std::string_view text);

/// The printable part of a line around one place in it.
struct Excerpt {
  std::string text;
  /// The width on a terminal of the text before that place.
  std::size_t caret = 0;
};

/// `column` counts bytes from 1, as Clang's do. With 0 the caret marks the first word.
[[nodiscard]] Excerpt excerpt(std::string_view line, std::uint32_t column);

/// Reads each source file once.
class SourceLines {
public:
  /// Empty if there is no such line. `line` counts from 1.
  [[nodiscard]] std::optional<std::string_view> get(const std::string &file, std::uint32_t line);
  /// Takes this for the contents of the file.
  void set(const std::string &file, std::string_view text);

private:
  std::map<std::string, std::vector<std::string>> files_;
};

} // namespace lockstep::report

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::device {

/// A `-D` or a `-U`.
struct Macro {
  bool isDefinition = true;
  /// `N`, `N=4` or `SQUARE(x)=x*x`.
  std::string text;

  [[nodiscard]] std::string option() const { return (isDefinition ? "-D" : "-U") + text; }
  /// One whole line that has the same effect, whatever `text` holds.
  [[nodiscard]] std::string directive() const;
};

/// Build options, with those of the preprocessor sorted out. Each list keeps the user's order.
struct SortedOptions {
  std::vector<Macro> macros;
  /// Of `-I`, and then of `-isystem`.
  std::vector<std::string> folders;
  /// Of `-include`.
  std::vector<std::string> forcedHeaders;
  std::vector<std::string> others;
};

/// Throws InputError for an option that lacks its value.
[[nodiscard]] SortedOptions sortOptions(const std::vector<std::string> &words);

} // namespace lockstep::device

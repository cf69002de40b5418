#pragma once

#include "compile/diagnostics.h"

#include <optional>

/// The forms that single lines of vendors' logs take. Results view the line that was given.
namespace lockstep::compile {

struct Place {
  /// As the vendor spells it.
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

struct Headline {
  Diagnostic::Severity severity = Diagnostic::Severity::Error;
  std::optional<Place> place;
  /// Where PoCL says that the text of a macro stands.
  std::optional<Place> spelling;
  std::string_view message;
  /// EDG's front end gives no column, but a caret below the source line.
  bool isEdg = false;
};

/// `file:3:7`, `file:3`, `file(3)` or `"file", line 3`.
[[nodiscard]] std::optional<Place> readPlace(std::string_view text);
/// A line that states a severity. `sourceName` is not searched for one, as it may hold any text.
[[nodiscard]] std::optional<Headline> readHeadline(std::string_view line,
                                                   std::string_view sourceName);
/// Clang's `In file included from file:3:`.
[[nodiscard]] std::optional<Place> readInclusion(std::string_view line);

/// Nothing but a caret and tildes.
[[nodiscard]] bool isCaretLine(std::string_view line);
/// Source or marks behind the margin of Clang 17 and later.
[[nodiscard]] bool hasMargin(std::string_view line);
/// Tells of progress, or counts messages.
[[nodiscard]] bool isChatter(std::string_view line);
/// Says only that the build failed.
[[nodiscard]] bool isVerdict(std::string_view message);
/// Whether this is what some vendor calls the source that it was handed.
[[nodiscard]] bool isNameOfSource(std::string_view file);

} // namespace lockstep::compile

#pragma once

#include "support/error.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The lines and words of a launch file, apart from what they mean.
namespace lockstep::launch {

/// A fault at a line of the file that is being read.
class LineError : public InputError {
public:
  LineError(std::uint32_t where, const std::string &message) : InputError(message), line(where) {}

  std::uint32_t line;
};

/// The `/*! ... !*/` comment that holds a source file's tests, with its marks. Other comments that
/// start that way, such as Doxygen's, have no section and are passed over.
[[nodiscard]] std::optional<std::string_view> findTestComment(std::string_view source);

/// `key: value` with its continuations joined, or the title of a section, which has no key.
struct Entry {
  std::string key;
  std::string value;
  std::uint32_t line = 0;
  /// Where in the value each further line starts.
  std::vector<std::size_t> breaks;
};

class Entries {
public:
  Entries(std::string_view text, std::uint32_t firstLine) : rest_(text), line_(firstLine - 1) {}

  [[nodiscard]] std::optional<Entry> next();
  /// All that comes before the next section, after as many empty lines as keep its line numbers.
  [[nodiscard]] std::string sectionText();

private:
  std::string_view nextLine();

  std::string_view rest_;
  std::uint32_t line_;
};

/// The words of a value. Braces are words by themselves, and a comma after a word is a blank.
class Words {
public:
  explicit Words(const Entry &entry);

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return next_; }
  /// Throws at the end, saying that `what` is missing.
  std::string_view take(std::string_view what);
  /// Takes the next word if it is this one, in any case.
  bool accept(std::string_view word);
  /// The line of the last word that was looked at.
  [[nodiscard]] std::uint32_t line() const;
  /// Whether a comma followed the last word taken.
  [[nodiscard]] bool sawComma() const { return sawComma_; }

private:
  void advance();

  const Entry &entry_;
  std::string_view rest_;
  std::string_view next_;
  std::size_t taken_ = 0;
  bool nextHasComma_ = false;
  bool sawComma_ = false;
};

/// Splits at blanks outside quotes, and takes the quotes off a word that is wholly within them.
[[nodiscard]] std::vector<std::string> splitOptions(std::string_view text);
/// Text in double quotes has C's escapes. Any other is taken as it is.
[[nodiscard]] std::string unquoted(std::string_view text);
/// In quotes where it could not be read back without.
[[nodiscard]] std::string asWord(std::string_view text);
[[nodiscard]] std::string asValue(std::string_view text);

[[nodiscard]] bool parseFlag(std::string_view text);
/// Without their ends. The last need not have one.
[[nodiscard]] std::vector<std::string> linesOf(std::string_view text);

[[nodiscard]] bool isNameLetter(char letter);
/// The place of the quote that closes the one at `open`, or npos.
[[nodiscard]] std::size_t closingQuote(std::string_view text, std::size_t open);
[[nodiscard]] bool equalInAnyCase(std::string_view a, std::string_view b);
/// "did you mean 'x'?" if one of the words is close, and else a list of them.
[[nodiscard]] std::string suggestion(std::string_view word,
                                     std::span<const std::string_view> known);

} // namespace lockstep::launch

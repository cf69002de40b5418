#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// A token of C or C++, read without preprocessing. Each punctuation mark is one by itself.
struct Word {
  enum class Kind : std::uint8_t { Name, Number, String, RawString, Mark };

  Kind kind = Kind::Mark;
  /// Within the source. For a string, what is between its delimiters.
  std::string_view text;
  bool inDirective = false;
  /// The `#` that begins a directive.
  bool beginsDirective = false;

  [[nodiscard]] bool is(std::string_view other) const {
    return kind != Kind::String && kind != Kind::RawString && text == other;
  }
};

[[nodiscard]] std::vector<Word> wordsOfSource(std::string_view source);

/// If the source is nothing but raw string literals and comments, blanks all that is outside the
/// literals, so that what they hold keeps its lines and columns. Says whether it did.
bool unwrapRawStrings(std::string &source);

} // namespace lockstep

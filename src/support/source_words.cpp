#include "support/source_words.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <utility>

namespace lockstep {
namespace {

bool isDigit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }
bool isOfName(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

class Scanner {
public:
  explicit Scanner(std::string_view source) : rest_(source) {}

  std::optional<Word> next() {
    skipSpace();
    if (rest_.empty())
      return std::nullopt;
    const bool begins = std::exchange(atLineStart_, false) && rest_.front() == '#';
    inDirective_ |= begins;
    Word word = read();
    word.inDirective = inDirective_;
    word.beginsDirective = begins;
    return word;
  }

private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Gives what comes before `end`, and goes past that.
  std::string_view takeUntil(std::string_view end) {
    const std::string_view taken = take(rest_.find(end));
    take(end.size());
    return taken;
  }

  void skipSpace() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        take(rest_.find('\n'));
      } else if (rest_.starts_with("/*")) {
        take(2);
        takeUntil("*/");
      } else if (rest_.starts_with("\\\n") || rest_.starts_with("\\\r\n")) {
        takeUntil("\n");
      } else if (rest_.starts_with("\xEF\xBB\xBF")) {
        take(3);
      } else if (std::isspace(static_cast<unsigned char>(rest_.front())) == 0) {
        return;
      } else if (take(1) == "\n") {
        atLineStart_ = true;
        inDirective_ = false;
      }
    }
  }

  Word read() {
    const char first = rest_.front();
    if (rest_.starts_with("R\"")) {
      take(2);
      const std::string end = ")" + std::string(takeUntil("(")) + "\"";
      return {Word::Kind::RawString, takeUntil(end)};
    }
    std::size_t length = 0;
    if (first == '"' || first == '\'') {
      take(1);
      while (length < rest_.size() && rest_[length] != first && rest_[length] != '\n')
        length += rest_[length] == '\\' ? 2 : 1;
      const std::string_view text = take(length);
      take(rest_.starts_with(first) ? 1 : 0);
      return {Word::Kind::String, text};
    }
    if (!isOfName(first))
      return {Word::Kind::Mark, take(1)};
    while (length < rest_.size() &&
           (isOfName(rest_[length]) ||
            (isDigit(first) && (rest_[length] == '.' || rest_[length] == '\''))))
      ++length;
    return {isDigit(first) ? Word::Kind::Number : Word::Kind::Name, take(length)};
  }

  std::string_view rest_;
  bool atLineStart_ = true;
  bool inDirective_ = false;
};

} // namespace

std::vector<Word> wordsOfSource(std::string_view source) {
  std::vector<Word> words;
  Scanner scanner(source);
  while (const std::optional<Word> word = scanner.next())
    words.push_back(*word);
  return words;
}

bool unwrapRawStrings(std::string &source) {
  std::vector<std::string_view> literals;
  Scanner scanner(source);
  while (const std::optional<Word> word = scanner.next()) {
    if (word->kind != Word::Kind::RawString)
      return false;
    literals.push_back(word->text);
  }
  if (literals.empty())
    return false;
  std::string blanked = source;
  std::ranges::replace_if(
      blanked, [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
  for (const std::string_view literal : literals)
    blanked.replace(literal.data() - source.data(), literal.size(), literal);
  source = std::move(blanked);
  return true;
}

} // namespace lockstep

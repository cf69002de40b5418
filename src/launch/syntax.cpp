#include "launch/syntax.h"

#include "support/text.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <numeric>

namespace lockstep::launch {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view blanks = " \t";

char lowered(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// The first of `marks` that is not between quotes, or the end.
std::size_t findUnquoted(std::string_view text, std::string_view marks) {
  bool mayClose = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (marks.contains(text[at]))
      return at;
    if (text[at] == '"' && mayClose) {
      const std::size_t close = closingQuote(text, at);
      mayClose = close != npos;
      at = mayClose ? close : at;
    }
  }
  return text.size();
}

std::string_view withoutComment(std::string_view line) {
  return line.substr(0, findUnquoted(line, "#"));
}

std::string_view takeLine(std::string_view &text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::optional<std::string_view> titleOf(std::string_view line) {
  line = trim(withoutComment(line));
  if (!line.starts_with('[') || !line.ends_with(']'))
    return std::nullopt;
  return trim(line.substr(1, line.size() - 2));
}

bool startsTests(std::string_view line) {
  // With a star before it the comment is at fault, but still meant to hold tests.
  line = trim(line);
  const std::string_view title = titleOf(line.substr(line.starts_with('*') ? 1 : 0)).value_or("");
  return equalInAnyCase(title, "config") || equalInAnyCase(title, "test");
}

std::string inQuotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    // The tests may stand in a comment, which must neither end nor seem to nest.
    const bool marksComment =
        (letter == '/' && result.ends_with('*')) || (letter == '*' && result.ends_with('/'));
    if (letter == '"' || letter == '\\')
      result += {'\\', letter};
    else if (letter == '\t')
      result += "\\t";
    else if (code < ' ' || marksComment)
      result += std::format("\\x{:02x}", code);
    else
      result += letter;
  }
  return result + '"';
}

std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      const std::size_t replaced = diagonal + (lowered(letter) == lowered(b[at - 1]) ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

} // namespace

bool isNameLetter(char letter) {
  return (lowered(letter) >= 'a' && lowered(letter) <= 'z') || (letter >= '0' && letter <= '9') ||
         letter == '_';
}

std::size_t closingQuote(std::string_view text, std::size_t open) {
  for (std::size_t at = open + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
    if (text[at] == '"')
      return at;
  return npos;
}

std::optional<std::string_view> findTestComment(std::string_view source) {
  for (std::size_t start = source.find("/*!"); start != npos; start = source.find("/*!", start)) {
    const std::size_t end = std::min(source.find("*/", start + 3), source.size());
    for (std::string_view rest = source.substr(start + 3, end - start - 3); !rest.empty();)
      if (startsTests(takeLine(rest)))
        return source.substr(start, end + 2 - start);
    start = end;
  }
  return std::nullopt;
}

std::string_view Entries::nextLine() {
  ++line_;
  return takeLine(rest_);
}

std::optional<Entry> Entries::next() {
  std::string_view line;
  while (line.empty()) {
    if (rest_.empty())
      return std::nullopt;
    line = trim(withoutComment(nextLine()));
  }
  if (const auto title = titleOf(line))
    return Entry{.value = std::string(*title), .line = line_};
  const std::size_t colon = line.find(':');
  const std::string_view key = trim(line.substr(0, colon));
  if (colon == npos || key.empty() || !std::ranges::all_of(key, isNameLetter)) {
    constexpr std::size_t mostShown = 40;
    throw LineError(line_, std::format("'{}' is neither '[section]' nor 'key: value'; a comment "
                                       "starts with #, and a value goes on after a \\ at the end "
                                       "of the line above",
                                       line.substr(0, mostShown)));
  }
  Entry entry{std::string(key), std::string(trim(line.substr(colon + 1))), line_};
  while (entry.value.ends_with('\\')) {
    entry.value.pop_back();
    entry.breaks.push_back(entry.value.size());
    const std::string_view more = withoutComment(nextLine());
    entry.value += more.substr(0, more.find_last_not_of(blanks) + 1);
  }
  return entry;
}

std::string Entries::sectionText() {
  std::string text(line_, '\n');
  for (std::string_view ahead = rest_; !ahead.empty() && !startsTests(takeLine(ahead));)
    text.append(nextLine()).push_back('\n');
  return text;
}

Words::Words(const Entry &entry) : entry_(entry), rest_(entry.value) { advance(); }

void Words::advance() {
  rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t,"), rest_.size()));
  next_ = rest_.substr(0, std::max<std::size_t>(findUnquoted(rest_, " \t{}"), 1));
  rest_.remove_prefix(next_.size());
  sawComma_ = std::exchange(nextHasComma_, next_.ends_with(',') || trim(rest_).starts_with(','));
  if (next_.ends_with(','))
    next_.remove_suffix(1);
}

std::string_view Words::take(std::string_view what) {
  if (next_.empty())
    throw InputError(std::format("{} is missing at the end", what));
  const std::string_view word = next_;
  taken_ = static_cast<std::size_t>(word.data() - entry_.value.data());
  advance();
  return word;
}

bool Words::accept(std::string_view word) {
  return equalInAnyCase(next_, word) && !take(word).empty();
}

std::uint32_t Words::line() const {
  const auto passed = std::ranges::upper_bound(entry_.breaks, taken_) - entry_.breaks.begin();
  return entry_.line + static_cast<std::uint32_t>(passed);
}

std::vector<std::string> splitOptions(std::string_view text) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty();) {
    const std::size_t end = findUnquoted(text, blanks);
    words.push_back(unquoted(text.substr(0, end)));
    text = trim(text.substr(end));
  }
  return words;
}

std::string unquoted(std::string_view text) {
  if (!text.starts_with('"') || closingQuote(text, 0) != text.size() - 1)
    return std::string(text);
  std::string result;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != '\\') {
      result += text[at];
      continue;
    }
    constexpr std::string_view escapes = "\"\\tnr";
    constexpr std::string_view meanings = "\"\\\t\n\r";
    const std::string digits(text.substr(++at + 1, 2));
    const char *const last = digits.data() + digits.size();
    if (escapes.contains(text[at])) {
      result += meanings[escapes.find(text[at])];
    } else if (unsigned char code = 0;
               text[at] == 'x' && std::from_chars(digits.data(), last, code, 16).ptr == last) {
      result += static_cast<char>(code);
      at += 2;
    } else {
      throw InputError(std::format(R"(unknown escape '\{}'; write \\ for a backslash)", text[at]));
    }
  }
  return result;
}

std::string asValue(std::string_view text) {
  std::string marked = inQuotes(text);
  const bool isPlain = marked.size() == text.size() + 2 && !text.empty() && trim(text) == text &&
                       !text.contains('#');
  return isPlain ? std::string(text) : marked;
}

std::string asWord(std::string_view text) {
  return text.find_first_of(" {},") == npos ? asValue(text) : inQuotes(text);
}

bool parseFlag(std::string_view text) {
  text = trim(text);
  if (text == "1" || equalInAnyCase(text, "true"))
    return true;
  if (text == "0" || equalInAnyCase(text, "false"))
    return false;
  throw InputError(std::format("'{}' is neither true nor false", text));
}

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty())
    lines.emplace_back(takeLine(text));
  return lines;
}

bool equalInAnyCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  const auto distance = [&](std::string_view other) { return editDistance(word, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= (word.size() + 1) / 3)
    return std::format("did you mean '{}'?", *nearest);
  return "use one of " + join(known, ", ");
}

} // namespace lockstep::launch

#include "report/source_text.h"

#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <clocale>
#include <cwchar>

namespace lockstep::report {
namespace {

constexpr std::size_t tabStop = 4;
constexpr std::size_t maxExcerptGlyphs = 120;
constexpr std::string_view ellipsis = "...";

/// A character as it is shown.
struct Glyph {
  std::size_t byteOffset = 0;
  std::string_view text;
  std::size_t width = 0;
};

/// Has this thread decode UTF-8, whatever the user's locale.
class Utf8Scope {
public:
  Utf8Scope() : previous_(uselocale(utf8())) {}
  Utf8Scope(const Utf8Scope &) = delete;
  Utf8Scope &operator=(const Utf8Scope &) = delete;
  ~Utf8Scope() { uselocale(previous_); }

private:
  static locale_t utf8() {
    static auto *const locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t previous_;
};

/// These would reorder the text around them.
bool setsDirection(wchar_t character) {
  return (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069);
}

std::vector<Glyph> glyphsOf(std::string_view text) {
  const Utf8Scope scope;
  std::vector<Glyph> glyphs;
  std::size_t column = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::string_view rest = text.substr(offset);
    wchar_t character = 0;
    std::mbstate_t state{};
    const std::size_t decoded = std::mbrtowc(&character, rest.data(), rest.size(), &state);
    const bool valid = decoded != 0 && decoded <= rest.size();
    const std::size_t bytes = valid ? decoded : 1;

    Glyph glyph{.byteOffset = offset, .text = "\uFFFD", .width = 1};
    if (rest.front() == '\t') {
      glyph.width = tabStop - (column % tabStop);
      glyph.text = std::string_view("    ").substr(0, glyph.width);
    } else if (rest.front() == '\n') {
      glyph.text = "\n";
    } else if (valid && wcwidth(character) >= 0 && !setsDirection(character)) {
      glyph.text = rest.substr(0, bytes);
      glyph.width = static_cast<std::size_t>(wcwidth(character));
    }
    glyphs.push_back(glyph);
    column = rest.front() == '\n' ? 0 : column + glyph.width;
    offset += bytes;
  }
  return glyphs;
}

/// A line ends at LF, CR LF or CR, as for Clang.
std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines(1);
  char previous = 0;
  for (const char byte : withoutByteOrderMark(text)) {
    if (byte != '\r' && byte != '\n')
      lines.back() += byte;
    else if (byte == '\r' || previous != '\r')
      lines.emplace_back();
    previous = byte;
  }
  if (lines.back().empty())
    lines.pop_back();
  return lines;
}

} // namespace

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
    return std::string(text);
  std::string shown;
  for (const Glyph &glyph : glyphsOf(text))
    shown += glyph.text;
  return shown;
}

std::size_t charactersIn(std::string_view text) { return glyphsOf(text).size(); }

Excerpt excerpt(std::string_view line, std::uint32_t column) {
  const std::vector<Glyph> glyphs = glyphsOf(line);
  const std::size_t byteOffset = column == 0 ? line.find_first_not_of(" \t") : column - 1;
  const auto marked = static_cast<std::size_t>(
      std::ranges::lower_bound(glyphs, byteOffset, {}, &Glyph::byteOffset) - glyphs.begin());
  const std::size_t end =
      std::min(glyphs.size(), std::max(maxExcerptGlyphs, marked + (maxExcerptGlyphs / 2)));
  const std::size_t begin = end - std::min(end, maxExcerptGlyphs);

  Excerpt shown;
  if (begin > 0)
    shown = {.text = std::string(ellipsis), .caret = ellipsis.size()};
  for (std::size_t index = begin; index < end; ++index) {
    shown.text += glyphs[index].text;
    if (index < marked)
      shown.caret += glyphs[index].width;
  }
  if (end < glyphs.size())
    shown.text += ellipsis;
  return shown;
}

std::optional<std::string_view> SourceLines::get(const std::string &file, std::uint32_t line) {
  const auto [entry, isNew] = files_.try_emplace(file);
  if (isNew)
    entry->second = readFile(file).transform(linesOf).value_or(std::vector<std::string>());
  if (line == 0 || line > entry->second.size())
    return std::nullopt;
  return entry->second[line - 1];
}

void SourceLines::set(const std::string &file, std::string_view text) {
  files_[file] = linesOf(text);
}

} // namespace lockstep::report

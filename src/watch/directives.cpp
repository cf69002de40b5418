#include "watch/directives.h"

#include "launch/syntax.h"
#include "support/text.h"

#include <algorithm>
#include <ranges>

namespace lockstep::watch {

std::vector<std::string> Directive::names() const {
  std::vector<std::string> found;
  for (const auto word : rest | std::views::chunk_by([](char one, char next) {
                           return launch::isNameLetter(one) && launch::isNameLetter(next);
                         }))
    if (std::isalpha(static_cast<unsigned char>(word.front())) != 0 || word.front() == '_')
      found.emplace_back(std::from_range, word);
  return found;
}

std::vector<Directive> directivesOf(std::string_view source) {
  std::vector<Directive> directives;
  std::string line;
  // A line ends with LF, CR LF or CR.
  for (const auto part :
       withoutByteOrderMark(source) | std::views::chunk_by([](char one, char next) {
         return one != '\n' && (one != '\r' || next == '\n');
       })) {
    line += trim(std::string_view(part));
    if (line.ends_with('\\')) {
      line.back() = ' ';
      continue;
    }
    if (line.starts_with('#')) {
      const std::string_view text = trim(std::string_view(line).substr(1));
      const auto *const end = std::ranges::find_if_not(text, launch::isNameLetter);
      directives.push_back({{text.begin(), end}, std::string(trim({end, text.end()}))});
    }
    line.clear();
  }
  return directives;
}

} // namespace lockstep::watch

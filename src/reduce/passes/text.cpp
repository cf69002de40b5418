#include "support/text.h"
#include "reduce/passes/passes.h"
#include "reduce/traits.h"
#include "support/source_words.h"

#include <algorithm>
#include <format>

namespace lockstep::reduce {
namespace {

using launch::Span;

std::uint32_t offsetOf(const char *place, std::string_view source) {
  return static_cast<std::uint32_t>(place - source.data());
}

struct Directive {
  Span span;
  std::string_view name;
};

std::vector<Directive> directivesIn(std::string_view source) {
  std::vector<Directive> directives;
  for (const Word &word : wordsOfSource(source)) {
    if (!word.inDirective)
      continue;
    const std::uint32_t begin = offsetOf(word.text.data(), source);
    if (word.beginsDirective)
      directives.push_back({{begin}});
    else if (directives.back().name.empty())
      directives.back().name = word.text;
    directives.back().span.end = static_cast<std::uint32_t>(
        std::min(source.find('\n', begin + word.text.size()), source.size()));
  }
  return directives;
}

/// One that keeps no arm of a conditional, and one for each arm that keeps just that.
void addArms(const std::vector<Span> &lines, Changes &changes) {
  const Span whole = {lines.front().begin, lines.back().end};
  changes.push_back({{{whole}}, 1});
  for (std::size_t arm = 0; arm + 1 < lines.size(); ++arm)
    changes.push_back({{{{whole.begin, lines[arm].end}}, {{lines[arm + 1].begin, whole.end}}}, 1});
}

} // namespace

Changes deleteComments(const Answer &present) {
  const std::string_view source = present.file.source;
  Changes changes;
  // Between two words there are only blanks, comments and the quotes of strings.
  const auto search = [&](std::size_t begin, std::size_t end) {
    for (begin = source.find('/', begin); begin < end; begin = source.find('/', begin)) {
      const bool isBlock = source.substr(begin).starts_with("/*");
      const std::size_t last = source.find(isBlock ? "*/" : "\n", begin + 2);
      const std::size_t next = last >= end ? end : last + (isBlock ? 2 : 0);
      changes.push_back(
          {{{{static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(next)}, " "}}});
      begin = next;
    }
  };
  std::size_t done = 0;
  for (const Word &word : wordsOfSource(source)) {
    search(done, offsetOf(word.text.begin(), source));
    done = offsetOf(word.text.end(), source);
  }
  search(done, source.size());
  return changes;
}

Changes deleteDirectives(const Answer &present) {
  const std::string &source = present.file.source;
  // Without its pragma, a compiler may round otherwise.
  const bool needsPragmas = traitsOf(present.outline, source).contains("floating point");
  Changes changes;
  std::vector<std::vector<Span>> open;
  for (const auto &[span, name] : directivesIn(source)) {
    if (name.starts_with("if")) {
      open.push_back({span});
    } else if ((name.starts_with("el") || name == "endif") && !open.empty()) {
      open.back().push_back(span);
      if (name == "endif") {
        addArms(open.back(), changes);
        open.pop_back();
      }
    } else if (!needsPragmas || !span.in(source).contains("FP_CONTRACT")) {
      changes.push_back({{{span}}});
    }
  }
  const std::vector<std::string> &options = present.file.options;
  for (std::size_t index = options.size(); index-- > 0;)
    if (options[index].starts_with("-I") || options[index].starts_with("-D"))
      changes.push_back({.level = 2, .adjust = [index](launch::TestFile &file) {
                           const auto option = file.options.begin() + static_cast<long>(index);
                           file.options.erase(option, option + (option->size() == 2 ? 2 : 1));
                         }});
  return changes;
}

std::string reindented(std::string_view source) {
  std::string tidy;
  long depth = 0;
  bool isContinued = false;
  for (const std::string_view raw : split(source, '\n')) {
    const std::string_view line = trim(raw);
    if (line.empty() && !isContinued)
      continue;
    const long level = line.starts_with('#') ? 0 : depth - (line.starts_with('}') ? 1 : 0);
    tidy += std::format("{:{}}{}\n", "", 2 * std::max(level, 0L), line);
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    isContinued = line.ends_with('\\');
  }
  return tidy;
}

} // namespace lockstep::reduce

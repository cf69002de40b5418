#include "watch/judge/link.h"

#include "watch/directives.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

namespace lockstep::watch {
namespace {

/// The directives up to the last that includes a file.
std::vector<Directive> preambleOf(const Build &unit) {
  std::vector<Directive> directives = directivesOf(unit.source);
  while (!directives.empty() && directives.back().name != "include")
    directives.pop_back();
  return directives;
}

/// So that the macros which it sets end with it.
std::string enclosed(const std::string &source) {
  std::set<std::string> macros;
  for (const Directive &directive : directivesOf(source))
    if (directive.name == "define" || directive.name == "undef")
      macros.insert_range(directive.names() | std::views::take(1));
  std::string before;
  std::string after;
  for (const std::string &macro : macros) {
    before += std::format("#pragma push_macro(\"{}\")\n", macro);
    after += std::format("#pragma pop_macro(\"{}\")\n", macro);
  }
  return std::format("{}{}\n\n{}", before, source.c_str(), after);
}

Build unknown(std::string_view what) {
  return {.whyUnknown = std::format("it came from linking {}", what)};
}

} // namespace

Build link(std::vector<const Build *> units) {
  if (units.empty())
    return unknown("nothing");
  // A header's macros cannot be taken back, so only those that have them too may follow.
  std::ranges::stable_partition(units, [](const Build *unit) { return preambleOf(*unit).empty(); });
  Build whole = *units.back();
  for (const Build *unit : units | std::views::reverse | std::views::drop(1)) {
    if (unit->options != whole.options)
      return unknown("sources that were compiled with different options");
    if (const std::vector<Directive> preamble = preambleOf(*unit);
        !preamble.empty() &&
        (preamble != preambleOf(*units.back()) || unit->folder != whole.folder))
      return unknown("sources that include different headers");
    for (const auto &[name, text] : unit->headers)
      if (whole.headers.try_emplace(name, text).first->second != text)
        return unknown("sources that have different headers of one name");
    whole.source.insert(0, enclosed(unit->source));
    whole.time = std::min(whole.time, unit->time);
  }
  return whole;
}

} // namespace lockstep::watch

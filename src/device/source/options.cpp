#include "device/source/options.h"

#include "support/error.h"

#include <algorithm>
#include <optional>

namespace lockstep::device {

std::string Macro::directive() const {
  std::string line = text;
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  if (const std::size_t sign = line.find('='); sign != std::string::npos)
    line[sign] = ' ';
  else if (isDefinition)
    line += " 1";
  // The comment ends one that the value opens, and keeps a last backslash from joining lines.
  return (isDefinition ? "#define " : "#undef ") + line + " /**/\n";
}

SortedOptions sortOptions(const std::vector<std::string> &words) {
  SortedOptions sorted;
  std::vector<std::string> systemFolders;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto valueOf = [&](std::string_view flag) -> std::optional<std::string> {
      const bool isLong = flag.size() > 2;
      if (isLong && word->starts_with(std::string(flag) + '='))
        return word->substr(flag.size() + 1);
      if (!isLong && word->starts_with(flag) && *word != flag)
        return word->substr(flag.size());
      if (*word != flag)
        return std::nullopt;
      ++word;
      if (word == words.end() || word->empty())
        throw InputError("the build option " + std::string(flag) + " needs a value");
      return *word;
    };
    if (const auto defined = valueOf("-D"))
      sorted.macros.push_back({.text = *defined});
    else if (const auto undefined = valueOf("-U"))
      sorted.macros.push_back({.isDefinition = false, .text = *undefined});
    else if (const auto folder = valueOf("-I"))
      sorted.folders.push_back(*folder);
    else if (const auto systemFolder = valueOf("-isystem"))
      systemFolders.push_back(*systemFolder);
    else if (const auto header = valueOf("-include"))
      sorted.forcedHeaders.push_back(*header);
    else if (!word->empty())
      sorted.others.push_back(*word);
  }
  sorted.folders.insert(sorted.folders.end(), systemFolders.begin(), systemFolders.end());
  return sorted;
}

} // namespace lockstep::device

#include "watch/kernels/headers.h"

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <set>

#include <sys/stat.h>

namespace lockstep::watch {
namespace {

namespace fs = std::filesystem;

/// What stands between quotes or angle brackets. A macro may hold the name of a header.
std::vector<std::string_view> fileNamesIn(const Directive &directive, bool hasComputedName) {
  std::vector<std::string_view> names;
  if (directive.name != "include" && (directive.name != "define" || !hasComputedName))
    return names;
  for (std::string_view rest = directive.rest; !rest.empty();) {
    const std::size_t end = std::min(rest.find_first_of("\"<>()"), rest.size());
    names.push_back(trim(rest.substr(0, end)));
    names.append_range(split(names.back(), ' '));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return names;
}

bool hasChangedSince(const fs::path &file, std::chrono::nanoseconds time) {
  // Unlike the time of modification, this one cannot be set back.
  struct stat status{};
  return stat(file.c_str(), &status) != 0 ||
         std::chrono::seconds(status.st_ctim.tv_sec) +
                 std::chrono::nanoseconds(status.st_ctim.tv_nsec) >
             time;
}

} // namespace

std::vector<Directive> directivesWithHeaders(const launch::Source &source, const Build &build,
                                             const fs::path &ownFolder) {
  std::vector<Directive> directives = directivesOf(source.text);
  std::set<fs::path> folders;
  for (std::string option : source.options) {
    if (option.starts_with("-I"))
      folders.insert(option.substr(2));
    std::ranges::replace(option, '=', ' ');
    if (option.starts_with("-D"))
      directives.push_back({"define", option.substr(2)});
  }
  const auto isComputed = [](const Directive &directive) {
    return directive.name == "include" && !directive.rest.starts_with('"') &&
           !directive.rest.starts_with('<');
  };

  std::set<fs::path> seen;
  for (std::size_t known = 0; std::exchange(known, directives.size()) != directives.size();) {
    const bool hasComputedName = std::ranges::any_of(directives, isComputed);
    std::set<fs::path> files;
    for (const Directive &directive : directives)
      for (const std::string_view name : fileNamesIn(directive, hasComputedName))
        for (const fs::path &folder : folders)
          if (std::error_code none; fs::is_regular_file(folder / name, none))
            files.insert(fs::weakly_canonical(folder / name));
    for (const fs::path &file : files) {
      if (!seen.insert(file).second)
        continue;
      if (!file.native().starts_with(fs::weakly_canonical(ownFolder).native() + '/') &&
          hasChangedSince(file, build.time))
        throw InputError(std::format("{} has changed since it was built", file.string()));
      folders.insert(file.parent_path());
      directives.append_range(directivesOf(readFile(file).value_or("")));
    }
  }
  return directives;
}

} // namespace lockstep::watch

#include "device/opencl/build_options.h"

#include "device/source/includes.h"
#include "device/source/options.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <format>
#include <random>

namespace lockstep::device::opencl {
namespace {

bool isPlainWord(std::string_view word) {
  return std::ranges::all_of(word, [](unsigned char letter) {
    return letter < 0x80 && (std::isalnum(letter) != 0 ||
                             std::string_view("_=+-*/().,:").contains(static_cast<char>(letter)));
  });
}

/// NVIDIA's log pays no heed to `#line`, and so counts the lines of the directives too.
std::string withoutLines(std::string_view log, std::size_t added) {
  constexpr std::string_view place = "<kernel>:";
  std::string mended;
  for (std::size_t at = log.find(place); at != std::string_view::npos; at = log.find(place)) {
    mended += log.substr(0, at);
    log.remove_prefix(at + place.size());
    std::size_t line = 0;
    const char *const end = std::from_chars(log.data(), log.data() + log.size(), line).ptr;
    log.remove_prefix(end - log.data());
    if (line > added)
      mended += std::format("{}{}", place, line - added);
    else
      mended += line == 0 ? place : "<command line>:1";
  }
  return mended.append(log);
}

/// A driver's cache may know a program by its options and text alone, and so miss a changed header,
/// or by its preprocessed text, and so repeat a log whose lines have moved.
std::string fingerprintOf(const SourceTree &tree) {
  std::string digests;
  for (const SourceFile &file : tree.files)
    digests += digestOf(file.text);
  if (std::random_device random; !tree.isComplete)
    digests += std::format("{} {}", random(), random());
  return "-D__LOCKSTEP_SOURCES_" + digestOf(digests);
}

/// Drivers search the working folder before any other, where a different header may have the name.
std::string unshadowed(const SourceTree &tree, const SourceFile::Inclusion &inclusion,
                       BuildInput &input) {
  namespace fs = std::filesystem;
  std::string spelt = tree.files.front().text.substr(inclusion.offset, inclusion.length);
  const fs::path rival = spelt.substr(1, spelt.size() - 2);
  const fs::path meant = tree.files[inclusion.file].path;
  if (std::error_code unknown; !isPresent(rival) || fs::equivalent(rival, meant, unknown))
    return spelt;
  const FolderAlias &alias = input.aliases.emplace_back(meant.parent_path().string());
  return std::format("\"{}/{}\"", alias.name(), meant.filename().string());
}

} // namespace

std::string BuildInput::restorePlaces(std::string log) const {
  for (const FolderAlias &alias : aliases) {
    const std::string known = alias.name() + '/';
    const std::string real = alias.folder() + (alias.folder().ends_with('/') ? "" : "/");
    for (std::size_t at = log.find(known); at != std::string::npos;
         at = log.find(known, at + real.size()))
      log.replace(at, known.size(), real);
  }
  return addedLines == 0 ? log : withoutLines(log, addedLines);
}

BuildInput buildInputOf(const launch::Source &source, const DeviceInfo &device) {
  SortedOptions sorted = sortOptions(source.options);
  BuildInput input;
  std::vector<std::string> words;

  std::string directives;
  for (const Macro &macro : sorted.macros) {
    // OpenCL has no -U. Once one macro is a directive, those after it must be too.
    if (directives.empty() && macro.isDefinition && isPlainWord(macro.text))
      words.push_back(macro.option());
    else
      directives += macro.directive();
  }
  for (const std::string &header : sorted.forcedHeaders)
    directives += forcedInclusion(header);
  if (!directives.empty())
    directives = "#line 1 \"<command line>\"\n" + directives + "#line 1 \"<source>\"\n";
  input.addedLines = std::ranges::count(directives, '\n');

  if (const std::filesystem::path file = source.name; !file.empty())
    sorted.folders.insert(sorted.folders.begin(),
                          file.has_parent_path() ? file.parent_path().string() : ".");
  for (const std::string &folder : sorted.folders) {
    if (isPlainWord(folder) && !folder.starts_with('='))
      words.push_back("-I" + folder);
    else if (isPresent(folder))
      words.push_back("-I" + input.aliases.emplace_back(folder).word());
  }

  const SourceTree tree = readTree(
      source.name, directives + std::string(withoutByteOrderMark(source.text)), sorted.folders);
  words.push_back(fingerprintOf(tree));
  words.append_range(sorted.others);
  // With this, an argument of the wrong kind is refused before it can crash the driver.
  if (device.version >= Version{1, 2})
    words.emplace_back("-cl-kernel-arg-info");
  input.text = tree.files.front().respelt(
      [&](const SourceFile::Inclusion &inclusion) { return unshadowed(tree, inclusion, input); });
  input.options = join(words, " ");
  return input;
}

} // namespace lockstep::device::opencl

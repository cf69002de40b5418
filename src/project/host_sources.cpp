#include "project/host_sources.h"

#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <array>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;

bool isHostSource(const std::string &file) {
  constexpr auto extensions =
      std::to_array<std::string_view>({".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx"});
  return std::ranges::contains(extensions, extensionOf(file));
}

} // namespace

std::string textToScan(const std::string &file) {
  // Its words take 32 bytes each.
  constexpr std::uintmax_t mostBytes = 16U << 20U;
  std::error_code unknown;
  return fs::file_size(file, unknown) > mostBytes ? "" : readFile(file).value_or("");
}

std::map<std::string, HostSources::Source> &HostSources::sources() {
  if (sources_)
    return *sources_;
  sources_.emplace();
  for (const std::string &file : files_.all()) {
    if (!isHostSource(file))
      continue;
    Source &source = (*sources_)[file] = {.path = file};
    const std::string text = textToScan(file);
    std::string &lines = quoted_.emplace_back(&source, "").second;
    for (const std::string_view line : split(text, '\n'))
      if (line.contains('"') && line.contains('.'))
        lines += line;
  }
  return *sources_;
}

const std::vector<HostSources::Source *> &HostSources::naming(const std::string &file) {
  const auto [known, isNew] = naming_.try_emplace(fs::path(file).filename());
  if (isNew && !sources().empty())
    for (const auto &[source, lines] : quoted_)
      if (lines.contains('"' + known->first) || lines.contains('/' + known->first))
        known->second.push_back(source);
  return known->second;
}

std::vector<HostSources::Source *> HostSources::around(const std::string &file) {
  std::vector<Source *> all = naming(file);
  for (Source *source : naming(file))
    for (const Include &header : includesOf(*source))
      if (const auto found = sources().find(header.file);
          found != sources().end() && !std::ranges::contains(all, &found->second))
        all.push_back(&found->second);
  return all;
}

const std::vector<Word> &HostSources::wordsOf(Source &source) {
  if (source.words.empty()) {
    source.text = textToScan(source.path);
    source.words = wordsOfSource(source.text);
  }
  return source.words;
}

const std::vector<HostSources::Include> &HostSources::includesOf(Source &source) {
  if (!source.includes.empty())
    return source.includes;
  const std::vector<Word> &words = wordsOf(source);
  std::size_t statement = 0;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    statement += words[i].is(";") ? 1 : 0;
    if (!words[i].beginsDirective || !words[i + 1].is("include") ||
        words[i + 2].kind != Word::Kind::String)
      continue;
    std::string_view name = words[i + 2].text;
    const std::string beside = (fs::path(source.path).parent_path() / name).lexically_normal();
    while (name.starts_with("../"))
      name.remove_prefix(3);
    if (std::ranges::binary_search(files_.all(), beside))
      source.includes.push_back({beside, statement});
    else if (const auto found = nearestTo(source.path, files_.endingIn(name)); found.size() == 1)
      source.includes.push_back({found.front(), statement});
  }
  return source.includes;
}

} // namespace lockstep::project

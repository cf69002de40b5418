#include "project/compile_commands.h"

#include "support/error.h"
#include "support/files.h"
#include "support/json_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char *fileName = "compile_commands.json";

std::string textIn(const Json &entry, const char *key) {
  if (!entry.contains(key) || !entry[key].is_string())
    throw InputError(std::format("it has no string '{}'", key));
  return entry[key];
}

std::vector<std::string> wordsIn(const Json &entry) {
  if (!entry.contains("arguments"))
    return shellWords(textIn(entry, "command"));
  const Json &words = entry["arguments"];
  if (!words.is_array() || !std::ranges::all_of(words, &Json::is_string))
    throw InputError("'arguments' must be a list of strings");
  return words;
}

} // namespace

CompileCommands::CompileCommands(const fs::path &path, const std::string &target)
    : path_(isPresent(path / fileName) ? path / fileName : path) {
  naming(path_, [&] {
    const std::optional<std::string> text = readFile(path_);
    if (!text)
      throw InputError(std::format("cannot read it as a file, and it holds no {}", fileName));
    const Json entries = parseJson(*text);
    if (!entries.is_array())
      throw InputError("it must hold a list of commands");
    for (const Json &entry : entries)
      naming(std::format("entry {}", commands_.size()), [&] {
        const fs::path folder = fs::path(path_).parent_path() / textIn(entry, "directory");
        commands_.emplace(absolutePath(folder / textIn(entry, "file")),
                          Command{folder, wordsIn(entry)});
      });
  });
  const std::string objects = std::format("CMakeFiles/{}.dir/", target);
  std::erase_if(commands_, [&](const auto &entry) {
    return !target.empty() &&
           std::ranges::none_of(entry.second.words,
                                [&](const std::string &word) { return word.contains(objects); });
  });
}

std::optional<fs::path> CompileCommands::findIn(const fs::path &folder) {
  if (isPresent(folder / fileName))
    return folder / fileName;
  std::optional<fs::path> first;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    if (entry->path().filename().string().contains("build") && isPresent(entry->path() / fileName))
      first = std::min(first.value_or(entry->path()), entry->path());
  return first ? std::optional(*first / fileName) : std::nullopt;
}

std::vector<BuildFlags> CompileCommands::flagsOf(const fs::path &file) const {
  std::vector<BuildFlags> ways;
  const auto [first, last] = commands_.equal_range(absolutePath(file));
  for (const auto &entry : std::ranges::subrange(first, last))
    naming(path_, [&] {
      BuildFlags way = readBuildFlags(entry.second.words, entry.second.folder);
      if (std::ranges::none_of(ways, [&](const BuildFlags &other) {
            return other.flags == way.flags && other.architecture() == way.architecture();
          }))
        ways.push_back(std::move(way));
    });
  return ways;
}

std::vector<fs::path> CompileCommands::cudaFiles() const {
  std::vector<fs::path> files;
  for (const auto &[file, command] : commands_)
    if (std::ranges::any_of(command.words,
                            [](const std::string &word) {
                              return word == "cu" || word == "cuda" || word.ends_with("x=cu") ||
                                     word.starts_with("-xcu");
                            }) &&
        std::ranges::any_of(flagsOf(file), &BuildFlags::isCuda))
      files.push_back(file);
  return files;
}

} // namespace lockstep::project

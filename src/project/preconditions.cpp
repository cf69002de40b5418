#include "project/preconditions.h"

#include "project/project_file.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

#include <algorithm>
#include <format>
#include <memory>
#include <ranges>
#include <set>

#include <dirent.h>
#include <sys/file.h>

namespace lockstep::project {
namespace {

namespace fs = std::filesystem;
using verify::KernelResult;
using Results = std::vector<const KernelResult *>;

/// What a table may say in order to tell the results of one kernel apart, coarsest first.
enum class Detail : std::uint8_t { Definition, Instance, Site, Build };

struct Table {
  protocol::Selector selector;
  std::vector<std::string> conditions;
};

protocol::Selector selectorOf(const KernelResult &result, Detail detail) {
  return {.kernels = {detail == Detail::Definition ? withoutTemplateArguments(result.name)
                                                   : result.name,
                      absolutePath(result.file)},
          .site = detail >= Detail::Site ? withoutFolders(result.launch) : "",
          .macros = detail >= Detail::Build ? result.macros : ""};
}

/// One table for all results that agree, so that a template with many instances is one thing to
/// review, and no result gets a condition that it does not need.
void addTables(const Results &results, Detail detail, std::vector<Table> &tables,
               std::vector<std::string> &omissions) {
  std::map<std::array<std::string, 4>, Results> groups;
  for (const KernelResult *result : results) {
    const protocol::Selector selector = selectorOf(*result, detail);
    groups[{selector.kernels.file, selector.kernels.name, selector.site, selector.macros}]
        .push_back(result);
  }
  for (const Results &group : groups | std::views::values) {
    const KernelResult &first = *group.front();
    const bool agree = std::ranges::all_of(
        group, [&](const KernelResult *other) { return other->conditions == first.conditions; });
    if (agree && !first.conditions.empty())
      tables.push_back({selectorOf(first, detail), first.conditions});
    else if (!agree && detail != Detail::Build)
      addTables(group, static_cast<Detail>(std::to_underlying(detail) + 1), tables, omissions);
    else if (!agree)
      omissions.push_back(
          std::format("recorded nothing for '{}' in {}: its overloads need different conditions, "
                      "and a table fits all of them; state each with __requires",
                      first.name, first.file));
  }
}

bool isRecorded(const Table &table, const ProjectFile &file) {
  std::set<std::string> known;
  for (const protocol::KernelRule &rule : file.kernels)
    if (rule.selector.matches(table.selector.kernels.name, table.selector.kernels.file,
                              table.selector.site, table.selector.macros))
      for (const std::size_t option : rule.common.options)
        known.insert(file.options[option].expression);
  return std::ranges::all_of(table.conditions,
                             [&](const std::string &wanted) { return known.contains(wanted); });
}

std::string textOf(const Table &table, const fs::path &folder) {
  const protocol::Selector &selector = table.selector;
  std::string text = "\n# Inferred. Check that every real launch satisfies it.\n[[kernel]]\n";
  const auto add = [&](std::string_view key, const std::string &value) {
    if (!value.empty())
      text += std::format("{} = {}\n", key, tomlString(value));
  };
  // A name that does not start at the global namespace would fit its namesakes in others.
  const bool hasNamespaces = extensionOf(selector.kernels.file) != ".cl";
  add("name", (hasNamespaces ? "::" : "") + selector.kernels.name);
  add("file", literalPattern(fs::path(selector.kernels.file).lexically_relative(folder).string()));
  add("site", selector.site);
  add("build", selector.macros);
  return std::format("{}assume = [{}]\n", text,
                     join(table.conditions | std::views::transform(tomlString), ", "));
}

} // namespace

Recording recordPreconditions(const std::vector<KernelResult> &results,
                              const fs::path &projectFile) {
  Results checked;
  for (const KernelResult &result : results)
    if (result.verdict != verify::Verdict::Error)
      checked.push_back(&result);
  std::vector<Table> tables;
  Recording recording;
  addTables(checked, Detail::Definition, tables, recording.omissions);

  // Another run may be adding its own. The lock is on the folder, since the file gets replaced.
  const std::unique_ptr<DIR, int (*)(DIR *)> folder(
      opendir(absolutePath(projectFile).parent_path().c_str()), closedir);
  if (folder)
    flock(dirfd(folder.get()), LOCK_EX);
  std::optional<std::string> text =
      isPresent(projectFile) ? readFile(projectFile) : "version = 1\n";
  if (!text)
    throw InputError("cannot read " + projectFile.string());
  const ProjectFile before = parseProjectFile(*text, projectFile);
  std::erase_if(tables, [&](const Table &table) { return isRecorded(table, before); });
  recording.newTables = tables.size();
  if (tables.empty())
    return recording;
  std::string added = text->ends_with('\n') ? "" : "\n";
  for (const Table &table : tables)
    added += textOf(table, absolutePath(projectFile.parent_path()));
  *text += text->contains("\r\n") ? join(split(added, '\n'), "\r\n") : added;
  naming("cannot add [[kernel]] tables",
         [&] { std::ignore = parseProjectFile(*text, projectFile); });
  if (!replaceFile(absolutePath(projectFile), *text))
    throw InputError("cannot write " + projectFile.string());
  return recording;
}

} // namespace lockstep::project

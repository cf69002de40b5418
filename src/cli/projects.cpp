#include "cli/projects.h"

#include "project/preconditions.h"
#include "project/review.h"
#include "support/files.h"
#include "support/text.h"

#include <format>
#include <ranges>

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

void addRules(const project::ProjectFile &file, protocol::Request &request) {
  const auto renumber = [&](protocol::LaunchRule &rule) {
    for (std::size_t &option : rule.options)
      option += request.compile.kernelOptions.size();
  };
  for (protocol::KernelRule rule : file.kernels) {
    renumber(rule.common);
    std::ranges::for_each(rule.launches, renumber);
    request.rules.push_back(std::move(rule));
  }
  request.compile.kernelOptions.append_range(file.options);
}

} // namespace

project::Project &Projects::of(const fs::path &path) {
  std::error_code ignored;
  project::Project *&known = byFolder_[fs::is_directory(path, ignored) ? path : path.parent_path()];
  if (known == nullptr) {
    project::Root root = project::rootOf(path, paths_);
    if (named_.projectFile) {
      const fs::path folder = (named_.projectFile->parent_path() / ".").lexically_normal();
      if (matchesPath(literalPattern(absolutePath(folder).string()), path))
        root = {folder};
    }
    known = &projects_.try_emplace(absolutePath(root.folder), root, named_).first->second;
  }
  return *known;
}

std::vector<const project::ProjectFile *> Projects::projectFiles() const {
  std::vector<const project::ProjectFile *> files;
  // One that the user named is that of every project.
  for (const project::Project &project : projects_ | std::views::values)
    if (files.empty() || !named_.projectFile)
      files.push_back(&project.file());
  return files;
}

std::vector<protocol::SourceFile> Projects::otherCudaFiles() {
  std::vector<protocol::SourceFile> files;
  for (const std::string &path : named_.target.empty() ? paths_ : std::vector<std::string>{"."})
    if (std::error_code ignored; fs::is_directory(path, ignored))
      for (std::string &file : of(path).otherCudaFiles(path))
        files.push_back({.path = std::move(file), .discovered = true});
  return files;
}

void Projects::addFiles(const std::vector<protocol::SourceFile> &files, bool keepArchitecture,
                        protocol::Request &request) {
  for (const protocol::SourceFile &file : files)
    request.files.append_range(of(file.path).buildsOf(file, request.compile));
  if (keepArchitecture)
    for (protocol::SourceFile &file : request.files)
      file.build.arch.clear();
  for (const project::ProjectFile *file : projectFiles())
    addRules(*file, request);
}

bool Projects::acceptsFindings() const {
  return std::ranges::any_of(
      projectFiles(), [](const project::ProjectFile *file) { return !file->accepted.empty(); });
}

void Projects::markAccepted(verify::KernelResult &result) const {
  for (const project::ProjectFile *file : projectFiles())
    project::markAccepted(*file, result);
}

std::vector<std::string>
Projects::idleEntries(const std::vector<verify::KernelResult> &results) const {
  std::vector<std::string> messages;
  for (const project::ProjectFile *file : projectFiles())
    messages.append_range(project::idleEntries(*file, results, paths_));
  return messages;
}

std::vector<std::string>
Projects::recordPreconditions(const std::vector<verify::KernelResult> &results) const {
  std::map<fs::path, std::vector<verify::KernelResult>> byFile;
  for (const verify::KernelResult &result : results) {
    // The innermost project that holds the kernel comes last.
    const project::Project *owner = &projects_.begin()->second;
    for (const auto &[root, project] : projects_)
      if (matchesPath(literalPattern(root.string()), result.file))
        owner = &project;
    byFile[owner->filePath()].push_back(result);
  }
  std::vector<std::string> lines;
  lines.reserve(byFile.size());
  for (const auto &[file, own] : byFile) {
    const project::Recording recording = project::recordPreconditions(own, file);
    lines.push_back(std::format("recorded {} in {}",
                                countOf(recording.newTables, "new precondition"), file.string()));
    lines.append_range(recording.omissions);
  }
  return lines;
}

} // namespace lockstep::cli

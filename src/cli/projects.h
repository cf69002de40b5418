#pragma once

#include "project/project.h"
#include "protocol/messages.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lockstep::cli {

/// The projects that hold the files of one command. Methods throw InputError.
class Projects {
public:
  Projects(std::vector<std::string> paths, project::NamedFiles named)
      : paths_(std::move(paths)), named_(std::move(named)) {}

  /// Those in the command's folders, or of its target, that their names do not give away.
  [[nodiscard]] std::vector<protocol::SourceFile> otherCudaFiles();
  /// Adds each build of each file to the request, and the rules of their projects.
  void addFiles(const std::vector<protocol::SourceFile> &files, bool keepArchitecture,
                protocol::Request &request);

  [[nodiscard]] bool acceptsFindings() const;
  void markAccepted(verify::KernelResult &result) const;
  [[nodiscard]] std::vector<std::string>
  idleEntries(const std::vector<verify::KernelResult> &results) const;
  /// Gives a line to tell the user for each project.
  [[nodiscard]] std::vector<std::string>
  recordPreconditions(const std::vector<verify::KernelResult> &results) const;

private:
  project::Project &of(const std::filesystem::path &path);
  [[nodiscard]] std::vector<const project::ProjectFile *> projectFiles() const;

  std::vector<std::string> paths_;
  project::NamedFiles named_;
  /// By their absolute roots.
  std::map<std::filesystem::path, project::Project> projects_;
  std::map<std::filesystem::path, project::Project *> byFolder_;
};

} // namespace lockstep::cli

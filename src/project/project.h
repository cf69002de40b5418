#pragma once

#include "project/compile_commands.h"
#include "project/host_sources.h"
#include "protocol/messages.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::project {

/// The top folder of the project that holds this file or folder, spelt relative if that is.
[[nodiscard]] std::filesystem::path rootOf(const std::filesystem::path &path);

/// All that a project says about how its files are compiled.
class Project {
public:
  explicit Project(std::filesystem::path root) : root_(std::move(root)), host_(root_) {}

  /// The file once for each way in which it is built. `given` holds the user's options.
  [[nodiscard]] std::vector<protocol::SourceFile> buildsOf(protocol::SourceFile file,
                                                           const frontend::CompileOptions &given);

private:
  std::filesystem::path root_;
  HostSources host_;
};

} // namespace lockstep::project

#pragma once

#include "cli/output.h"
#include "protocol/messages.h"

#include <string>
#include <vector>

namespace lockstep::cli {

struct SourceFiles {
  std::vector<protocol::SourceFile> files;
  /// One for each folder that could not be read.
  std::vector<std::string> errors;
};

[[nodiscard]] ir::Language languageOf(const std::string &path);

/// Replaces each folder by the kernel sources below it, in sorted order, without following links
/// to folders. A file that is reached twice is listed once. A CUDA header comes last, if it has
/// kernels and none of the others includes it.
[[nodiscard]] SourceFiles findSourceFiles(const std::vector<std::string> &paths);
/// In a folder, sources with no tests are passed over. Errors go to `output`.
[[nodiscard]] std::vector<std::string> launchFilesIn(const std::vector<std::string> &paths,
                                                     Output &output);

} // namespace lockstep::cli

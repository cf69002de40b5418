#pragma once

#include "protocol/messages.h"

#include <vector>

namespace lockstep::engine {

/// One kernel under one launch.
struct Task {
  protocol::Subject subject;
  /// Indices into the program's kernels and into CompileOptions::kernelOptions.
  std::size_t kernel = 0;
  std::vector<std::size_t> options;
  launch::Family launch;
  /// Arguments that a rule for this very kernel pins, each with the place of that rule.
  std::map<std::string, std::string> pinned;
};

struct Plan {
  std::vector<Task> tasks;
  /// With each task's subject.
  protocol::FileCompiled summary;
};

/// The user's options, with what the file's project and launch add to them.
[[nodiscard]] frontend::CompileOptions compileOptionsOf(const protocol::SourceFile &file,
                                                        const protocol::Request &request);

/// Selects the kernels to check, and applies the project's rules to them. Throws InputError if a
/// kernel that must exist does not.
[[nodiscard]] Plan planChecks(const frontend::Program &program, const protocol::SourceFile &file,
                              const protocol::Request &request);

/// One spelling for a header, however it was reached from `source`.
[[nodiscard]] std::string tidyPath(const std::string &path, const std::string &source);

[[nodiscard]] verify::Recipe recipeOf(const protocol::SourceFile &file,
                                      const protocol::Request &request);

} // namespace lockstep::engine

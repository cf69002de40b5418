#pragma once

#include "frontend/compiler.h"

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::frontend {

/// Arguments for `clang -cc1`, made without the driver, which would probe the machine.
struct CommandLine {
  /// All that bears on the meaning of the prelude.
  std::vector<std::string> base;
  std::string prelude;
  /// The rest of the user's flags.
  std::vector<std::string> user;
};

/// `standard` is the version of OpenCL C, unless the user's flags name one.
[[nodiscard]] CommandLine openCLCommandLine(const CompileOptions &options, bool isCxx,
                                            std::string_view standard);
[[nodiscard]] CommandLine cudaCommandLine(const CompileOptions &options);

/// The folders of the headers that come with the compiler and the languages.
[[nodiscard]] std::vector<std::string> systemHeaderFolders();

} // namespace lockstep::frontend

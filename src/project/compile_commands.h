#pragma once

#include "project/build_flags.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::project {

/// A JSON compilation database.
class CompileCommands {
public:
  /// The file, or a folder that holds it. With a CMake target, it keeps only the commands of that.
  /// Throws InputError.
  CompileCommands(const std::filesystem::path &path, const std::string &target);

  /// In `folder`, or else in one of its folders whose name has the word "build".
  [[nodiscard]] static std::optional<std::filesystem::path>
  findIn(const std::filesystem::path &folder);

  /// Each different way in which a file is compiled. Throws InputError.
  [[nodiscard]] std::vector<BuildFlags> flagsOf(const std::filesystem::path &file) const;
  /// The absolute paths of those that are compiled as CUDA, whatever their names.
  [[nodiscard]] std::vector<std::filesystem::path> cudaFiles() const;

private:
  struct Command {
    std::filesystem::path folder;
    std::vector<std::string> words;
  };

  std::string path_;
  std::multimap<std::filesystem::path, Command> commands_;
};

} // namespace lockstep::project

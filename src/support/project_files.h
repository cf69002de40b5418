#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The files of a project, listed when first needed. Hidden folders, links to folders and CMake's
/// own folders are passed over.
class ProjectFiles {
public:
  /// With an empty root there are none.
  explicit ProjectFiles(std::filesystem::path root) : root_(std::move(root)) {}

  /// Sorted. Each path begins with the root. Throws InputError if there are too many.
  [[nodiscard]] const std::vector<std::string> &all();
  /// Those that `#include "name"` would find from some folder of the project.
  [[nodiscard]] std::vector<std::string> endingIn(std::string_view name);

private:
  std::filesystem::path root_;
  std::optional<std::vector<std::string>> files_;
};

/// Those of `candidates` that share the most folders with `file`; just one if they are all alike.
[[nodiscard]] std::vector<std::string> nearestTo(const std::filesystem::path &file,
                                                 const std::vector<std::string> &candidates);

} // namespace lockstep

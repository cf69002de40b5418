#pragma once

#include <map>
#include <string>
#include <vector>

namespace lockstep {

/// All that a compilation learnt from the file system.
struct Inputs {
  static constexpr const char *absent = "absent";
  static constexpr const char *folder = "folder";
  /// A file whose contents were not needed.
  static constexpr const char *unread = "file";
  /// It changed meanwhile or could not be read, so it is never found to be as it was.
  static constexpr const char *unsteady = "unsteady";

  /// For each path, one of those words, the digest of its contents or its stamp.
  std::map<std::string, std::string> paths;
  /// For each header that was looked for in the whole project, the files of that name.
  std::map<std::string, std::vector<std::string>> searches;

  void see(const std::string &path, const std::string &state);

  /// Changes when a file, or an entry of a folder, is replaced.
  [[nodiscard]] static std::string stampOf(const std::string &path);
  [[nodiscard]] static bool isStill(const std::string &path, const std::string &state);
};

} // namespace lockstep

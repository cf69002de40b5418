#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace lockstep {

/// Empty if it is not set.
[[nodiscard]] inline std::string_view environmentVariable(const char *name) {
  const char *value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// Where this user's cached files of one kind are kept. Empty if there is no such place.
[[nodiscard]] inline std::filesystem::path cacheFolder(std::string_view kind) {
  std::filesystem::path root = environmentVariable("XDG_CACHE_HOME");
  if (const std::filesystem::path home = environmentVariable("HOME"); root.empty() && !home.empty())
    root = home / ".cache";
  return root.empty() ? root : root / "lockstep" / kind;
}

} // namespace lockstep

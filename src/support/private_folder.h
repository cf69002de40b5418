#pragma once

#include <filesystem>
#include <string_view>

namespace lockstep {

/// A temporary folder that only its owner can read, which goes with this object. This process holds
/// a lock on it.
class PrivateFolder {
public:
  /// Throws InputError.
  PrivateFolder();
  PrivateFolder(const PrivateFolder &) = delete;
  PrivateFolder &operator=(const PrivateFolder &) = delete;
  ~PrivateFolder();

  [[nodiscard]] const std::filesystem::path &path() const { return path_; }

private:
  std::filesystem::path path_;
  int lock_ = -1;
};

/// Makes a folder and those above it, for their owner alone. Throws InputError.
void makePrivateFolder(const std::filesystem::path &folder);
/// Writes a file that only its owner can read. False if one of that name is there. Throws
/// InputError.
bool createPrivateFile(const std::filesystem::path &file, std::string_view contents);

} // namespace lockstep

#pragma once

#include <string>

namespace lockstep::device {

/// A way to name any folder in a line of build options, for as long as this object lives.
class FolderAlias {
public:
  /// Throws InputError if the folder cannot be opened.
  explicit FolderAlias(std::string folder);
  FolderAlias(const FolderAlias &) = delete;
  FolderAlias &operator=(const FolderAlias &) = delete;
  ~FolderAlias();

  [[nodiscard]] const std::string &folder() const { return folder_; }
  /// What the compiler then calls the folder.
  [[nodiscard]] const std::string &name() const { return name_; }
  /// `name`, in quotes if it needs them.
  [[nodiscard]] std::string word() const { return name_.contains(' ') ? '"' + name_ + '"' : name_; }

private:
  std::string folder_;
  std::string name_;
  int descriptor_ = -1;
};

} // namespace lockstep::device

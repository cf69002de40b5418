#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace lockstep::frontend::host {

/// A file is parsed as for the device. This finds the text that depends on `__CUDA_ARCH__`, and
/// which the host's compiler may therefore see differently.
class DeviceText {
public:
  /// The text of the host function templates, by name.
  using Templates = llvm::StringMap<std::vector<clang::SourceRange>>;

  /// Must stay in place while the preprocessor runs.
  explicit DeviceText(clang::Preprocessor &preprocessor);
  DeviceText(const DeviceText &) = delete;
  DeviceText &operator=(const DeviceText &) = delete;
  ~DeviceText() = default;

  [[nodiscard]] bool overlaps(clang::SourceRange range) const;
  /// The names in the user's text that was skipped for that reason, and in the macros and templates
  /// among them.
  [[nodiscard]] llvm::StringSet<> skippedNames(const Templates &templates) const;
  /// Whether that text may declare another overload or specialisation of the name.
  [[nodiscard]] bool mayRedeclare(llvm::StringRef name) const { return redeclared_.contains(name); }
  /// Whether that text includes a file, which may hold anything.
  [[nodiscard]] bool skipsFile() const { return skipsFile_; }

private:
  class Listener;

  /// The tokens that start in a range of one file.
  [[nodiscard]] std::vector<llvm::StringRef> wordsIn(clang::SourceRange range) const;
  void mark(clang::SourceLocation begin, clang::SourceLocation end);

  clang::Preprocessor &preprocessor_;
  /// Offsets of the first and last character.
  llvm::DenseMap<clang::FileID, std::vector<std::pair<unsigned, unsigned>>> regions_;
  llvm::StringSet<> skipped_;
  llvm::StringSet<> redeclared_;
  bool skipsFile_ = false;
};

} // namespace lockstep::frontend::host

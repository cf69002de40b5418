#pragma once

#include "protocol/messages.h"
#include "support/project_files.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace lockstep::engine {

/// Stores what earlier runs found: for whole files, so that they need not be compiled, and for
/// lowered kernels, so that an edit costs only the kernels that it changes. An entry that cannot be
/// read or written is simply absent.
class VerdictCache {
public:
  struct Settings {
    /// Empty for no cache.
    std::filesystem::path folder;
    /// Differs for each build of this program.
    std::string program;
    std::uintmax_t mostBytes = std::uintmax_t{512} << 20U;
  };

  VerdictCache(Settings settings, const protocol::Request &request);

  [[nodiscard]] std::optional<protocol::FileRecord> find(const protocol::SourceFile &file);
  [[nodiscard]] std::optional<protocol::KernelChecked> find(const std::string &fingerprint);
  void store(const protocol::SourceFile &file, const protocol::FileRecord &record);
  void store(const std::string &fingerprint, const protocol::KernelChecked &checked);
  /// Removes the entries that were used longest ago, if there are too many bytes.
  void prune() const;

private:
  [[nodiscard]] std::filesystem::path pathOf(const protocol::SourceFile &file) const;
  [[nodiscard]] std::filesystem::path pathOf(const std::string &fingerprint) const;
  [[nodiscard]] std::optional<protocol::Message> read(const std::filesystem::path &path) const;
  void write(const std::filesystem::path &path, const protocol::Message &message);
  [[nodiscard]] bool areUnchanged(const protocol::InputList &inputs, const std::string &root);

  Settings settings_;
  bool reuse_;
  std::string kernelKey_;
  std::string fileKey_;
  std::uintmax_t bytesWritten_ = 0;
  /// Files share most of their headers.
  std::map<std::pair<std::string, std::string>, bool> unchanged_;
  std::map<std::string, ProjectFiles> projects_;
};

/// For this user and this build of the running program.
[[nodiscard]] VerdictCache::Settings usualCache();

} // namespace lockstep::engine

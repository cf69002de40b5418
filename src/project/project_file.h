#pragma once

#include "project/build_flags.h"
#include "protocol/messages.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::project {

inline constexpr const char *projectFileName = "lockstep.toml";

/// How to compile the files whose paths fit a pattern.
struct FileRule {
  std::string path;
  BuildFlags flags;
  std::optional<std::vector<std::string>> after;
  /// Each a list of `NAME=VALUE`.
  std::vector<std::vector<std::string>> macroSets;
  std::vector<std::string> instances;
  std::string origin;
};

/// A finding that the user has reviewed.
struct Acceptance {
  protocol::Selector selector;
  /// The name of a check, or "unknown".
  std::string finding;
  /// If not empty, only a defect in this array.
  std::string array;
  std::string reason;
  std::string origin;
};

/// The contents of a lockstep.toml. Its patterns are absolute, and its paths lead from the current
/// folder.
struct ProjectFile {
  /// The first holds what the file says at its top, for all files.
  std::vector<FileRule> files;
  std::vector<std::string> excluded;
  std::optional<std::filesystem::path> compileCommands;
  /// Their options are indices into `options`.
  std::vector<protocol::KernelRule> kernels;
  std::vector<frontend::KernelOption> options;
  std::vector<Acceptance> accepted;
};

/// A table that names no file is about those in the same folder, or with `isGlobal` about all.
/// Throws InputError, which names the line at fault.
[[nodiscard]] ProjectFile parseProjectFile(std::string_view text, const std::filesystem::path &path,
                                           bool isGlobal = false);

/// The text in quotes, as TOML needs it.
[[nodiscard]] std::string tomlString(const std::string &text);

} // namespace lockstep::project

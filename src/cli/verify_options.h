#pragma once

#include "protocol/messages.h"

#include <CLI/CLI.hpp>

#include <optional>
#include <string>
#include <vector>

namespace lockstep::cli {

/// The options of `verify`. It must stay in place while the parser that it was given runs.
class VerifyOptions {
public:
  explicit VerifyOptions(CLI::App &parser);
  VerifyOptions(const VerifyOptions &) = delete;
  VerifyOptions &operator=(const VerifyOptions &) = delete;
  ~VerifyOptions() = default;

  /// All but its files. Throws InputError for options that contradict each other.
  [[nodiscard]] protocol::Request request() const;
  [[nodiscard]] const std::vector<std::string> &paths() const { return paths_; }
  [[nodiscard]] bool undecidedIsGood() const { return failOn_ == "defect"; }

private:
  void addLaunchOptions(CLI::App &parser);
  void addCheckOptions(CLI::App &parser);
  void addRunOptions(CLI::App &parser);
  void addCompilerOptions(CLI::App &parser);
  void addGpuVerifyOptions(CLI::App &parser);

  protocol::Request request_;
  std::vector<std::string> paths_;
  std::string failOn_;
  std::optional<launch::OpenDim3> globalSize_;
  bool onlyDivergence_ = false;
  bool checkArrayBounds_ = false;
};

} // namespace lockstep::cli

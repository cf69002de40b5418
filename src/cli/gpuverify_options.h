#pragma once

#include "cli/launch_sizes.h"
#include "protocol/messages.h"

#include <CLI/CLI.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace lockstep::cli {

/// What is to be done with GPUVerify's JSON launch files.
struct JsonMode {
  bool onlyList = false;
  std::optional<std::size_t> onlyEntry;
};

/// GPUVerify's options. This, `request` and `sizes` must stay in place while the parser runs.
class GpuVerifyOptions {
public:
  void addTo(CLI::App &parser, protocol::Request &request, LaunchSizes &sizes);

  /// Applies those that depend on other options. Throws InputError for a contradiction.
  void applyTo(protocol::Request &request) const;
  /// One for each launch that --kernel-args and --kernel-arrays describe and for each other kernel
  /// in `named`. Without those options, a single one for all kernels.
  [[nodiscard]] std::vector<protocol::Invocation>
  invocations(const std::vector<std::string> &named) const;
  /// Present if the paths are launch files.
  [[nodiscard]] std::optional<JsonMode> jsonMode() const;
  [[nodiscard]] bool silent() const { return silent_; }

private:
  /// Each use of the two options for one kernel.
  struct Positional {
    std::vector<protocol::Invocation> scalars;
    std::vector<protocol::Invocation> arrays;
  };

  void addLaunchOptions(CLI::App &parser, protocol::Request &request, LaunchSizes &sizes);
  void addCheckOptions(CLI::App &parser, protocol::Request &request);
  void addLaunchFileOptions(CLI::App &parser);

  std::map<std::string, Positional> positional_;
  /// A flag of --clang-opt that still waits for its value.
  std::string openFlag_;
  JsonMode mode_;
  bool json_ = false;
  bool onlyDivergence_ = false;
  bool checkArrayBounds_ = false;
  bool silent_ = false;
};

/// GPUVerify took the beginning of an option's name for the whole. This spells out each argument
/// that begins one of its options and no other.
void expandAbbreviations(const CLI::App &parser, std::vector<std::string> &arguments);

} // namespace lockstep::cli

#pragma once

#include "cli/gpuverify_options.h"
#include "cli/launch_sizes.h"
#include "cli/output.h"
#include "project/project.h"
#include "protocol/messages.h"

#include <CLI/CLI.hpp>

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
  /// Each file once for each launch that the options describe.
  [[nodiscard]] std::vector<protocol::SourceFile>
  launchesOf(const std::vector<protocol::SourceFile> &files) const;
  [[nodiscard]] const GpuVerifyOptions &gpuverify() const { return gpuverify_; }
  [[nodiscard]] const std::vector<std::string> &paths() const { return paths_; }
  [[nodiscard]] bool undecidedIsGood() const { return failOn_ == "defect"; }

  [[nodiscard]] const project::NamedFiles &namedFiles() const { return namedFiles_; }
  [[nodiscard]] bool givesArchitecture() const { return givesArchitecture_; }
  [[nodiscard]] bool recordsPreconditions() const { return namedFiles_.recordsPreconditions; }
  [[nodiscard]] bool skipsFilesWithoutKernels() const { return skipsFilesWithoutKernels_; }
  [[nodiscard]] bool showsTimes() const { return showsTimes_; }
  [[nodiscard]] const std::string &witnessFolder() const { return witnessFolder_; }
  /// Empty if there is none.
  [[nodiscard]] const std::string &baselineFile() const { return baselineFile_; }
  [[nodiscard]] bool writesBaseline() const { return writesBaseline_; }
  [[nodiscard]] Detail detail() const;

private:
  void addProjectOptions(CLI::App &parser);
  void addLaunchOptions(CLI::App &parser);
  void addCheckOptions(CLI::App &parser);
  void addRunOptions(CLI::App &parser);
  void addCompilerOptions(CLI::App &parser);

  protocol::Request request_;
  std::vector<std::string> paths_;
  std::string failOn_;
  std::string witnessFolder_;
  std::string baselineFile_;
  bool writesBaseline_ = false;
  project::NamedFiles namedFiles_;
  bool givesArchitecture_ = false;

  bool skipsFilesWithoutKernels_ = false;
  bool showsTimes_ = false;
  std::optional<Detail> detail_;
  LaunchSizes sizes_;
  GpuVerifyOptions gpuverify_;
};

} // namespace lockstep::cli

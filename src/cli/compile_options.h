#pragma once

#include "compile/targets.h"
#include "report/builds.h"

#include <CLI/CLI.hpp>

namespace lockstep::cli {

struct CompileOptions {
  /// Adds its options to `parser`, which then fills this object.
  explicit CompileOptions(CLI::App &parser);

  /// Rewrites options with one dash, which are the compiler's unless `parser` knows them.
  static void prepare(const CLI::App &parser, std::vector<std::string> &arguments);

  std::vector<std::string> paths;
  compile::Selection selection;
  /// One word each.
  std::vector<std::string> buildOptions;
  /// Those after `--`.
  std::vector<std::string> lastOptions;
  /// These apply to sources of one language only.
  std::vector<std::string> openClOptions;
  std::vector<std::string> cudaOptions;
  std::vector<std::string> instances;
  std::optional<launch::Api> language;
  std::string stdinName = "<stdin>";
  std::string output;
  double timeoutSeconds = 120;
  report::Verbosity verbosity = report::Verbosity::Usual;
  bool isOneProgram = false;
  bool addsHeaders = false;

private:
  void addCompilerOptions(CLI::App &parser);
  void addClccOptions(CLI::App &parser);
};

} // namespace lockstep::cli

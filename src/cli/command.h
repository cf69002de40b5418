#pragma once

#include "cli/exit_status.h"
#include "cli/output.h"

#include <CLI/CLI.hpp>

#include <functional>

namespace lockstep::cli {

struct Command {
  CLI::App *parser = nullptr;
  /// Runs once `parser` has read the options. Throws InputError if they are at fault.
  std::function<ExitStatus(Output &)> run;
  /// If set, it is given the words after `--`, which the parser then does not see.
  std::function<void(std::vector<std::string>)> takeRest;
  /// If set, it rewrites the other arguments before the parser reads them.
  std::function<void(std::vector<std::string> &)> prepare;
  /// Besides text and JSON.
  std::vector<Format> moreFormats;
  bool offersReport = true;
};

[[nodiscard]] Command addVerify(CLI::App &app);
[[nodiscard]] Command addCompile(CLI::App &app);
[[nodiscard]] Command addRun(CLI::App &app);
[[nodiscard]] Command addDoctor(CLI::App &app);
[[nodiscard]] Command addWatch(CLI::App &app);
[[nodiscard]] Command addFuzz(CLI::App &app);
[[nodiscard]] Command addEmi(CLI::App &app);
[[nodiscard]] Command addReduce(CLI::App &app);

} // namespace lockstep::cli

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
};

[[nodiscard]] Command addVerify(CLI::App &app);

} // namespace lockstep::cli

#pragma once

#include <CLI/CLI.hpp>

namespace lockstep::cli {

/// Adds `--completion SHELL` and `--man`, which print what follows from the commands' options.
void addSelfDescription(CLI::App &app);

} // namespace lockstep::cli

#pragma once

#include <CLI/CLI.hpp>

namespace lockstep::cli {

/// A script for bash, zsh or fish.
[[nodiscard]] std::string completionOf(const CLI::App &app, const std::string &shell);

} // namespace lockstep::cli

#pragma once

#include <CLI/CLI.hpp>

namespace lockstep::cli {

/// The page lockstep(1), in roff.
[[nodiscard]] std::string manualOf(const CLI::App &app);

} // namespace lockstep::cli

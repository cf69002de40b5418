#pragma once

#include "cli/command.h"

namespace lockstep::cli {

/// Read ahead of the parser, so that the parser's own errors come in the right format.
[[nodiscard]] Format formatOf(const std::vector<std::string> &arguments);

/// Adds `--format`, and `--report`, whose files go to `reports`.
void addFormatOptions(const Command &command, std::vector<ReportFile> &reports);

} // namespace lockstep::cli
